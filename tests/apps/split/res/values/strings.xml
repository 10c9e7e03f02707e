<?xml version="1.0" encoding="utf-8"?>
<resources>
  <string name="source">from the base</string>
</resources>
