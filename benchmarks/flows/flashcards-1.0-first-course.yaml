appId: com.example.terin.asu_flashcardapp
---
- launchApp
- tapOn: {id: email}
- inputText: ada@example.org
- tapOn: {id: email_sign_in_button}
- tapOn: Create New
- tapOn: {id: newCourseName}
- inputText: Biology
- tapOn: Create Course
