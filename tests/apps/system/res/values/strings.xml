<resources><string name="shortcut">Start afresh</string></resources>
