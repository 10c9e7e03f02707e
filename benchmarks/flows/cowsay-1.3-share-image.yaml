appId: ch.fixme.cowsay
---
- launchApp
# On the first screen this does not crash: the text must change size first.
- tapOn: {id: type}
- tapOn: elephant-in-snake
- tapOn: Message
- inputText: Axolotl 16
- tapOn: Share as image
