<resources>
    <string-array name="examples">
        <item>Rice</item>
        <item>Basmati, on the top shelf</item>
        <item>Olive oil</item>
        <item>Keep it out of the sun</item>
        <item>Tomatoes</item>
        <item>Tinned and peeled</item>
    </string-array>
    <string-array name="example_purchases">
        <item>Bread</item>
        <item>Lemons</item>
    </string-array>
    <string-array name="recipes">
        <item>Costs.xlsx</item>
        <item>Party.pptx</item>
        <item>Soup.docx</item>
    </string-array>
    <string-array name="months">
        <item>January</item>
        <item>February</item>
        <item>March</item>
        <item>April</item>
        <item>May</item>
        <item>June</item>
        <item>July</item>
        <item>August</item>
        <item>September</item>
        <item>October</item>
        <item>November</item>
        <item>December</item>
    </string-array>
</resources>
