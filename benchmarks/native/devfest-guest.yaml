appId: com.gdgvitvellore.devfest.gdgdevfest
---
- tapOn: {id: fab}
- tapOn: {id: guest_login}
