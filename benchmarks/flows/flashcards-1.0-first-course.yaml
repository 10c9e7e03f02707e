appId: com.example.terin.asu_flashcardapp
---
- launchApp
- tapOn: {id: email_sign_in_button, optional: true}
- tapOn: Create New
- tapOn: {id: newCourseName}
- inputText: Biology
- tapOn: Create Course
