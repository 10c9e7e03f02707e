<resources>
  <attr name="mark" format="string" />
  <style name="Marked">
    <item name="mark">themed</item>
  </style>
</resources>
