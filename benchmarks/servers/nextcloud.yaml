appId: com.nextcloud.android.beta
---
- tapOn: {id: hostUrlInput}
- inputText: http://127.0.0.1:18041
- tapOn: {id: account_username}
- inputText: tester
- tapOn: {id: account_password}
- inputText: ${SERVER_PASSWORD}
- tapOn: {id: buttonOK}
