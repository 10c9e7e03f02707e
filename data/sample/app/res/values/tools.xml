<resources>
    <string name="tools">Tools</string>
    <string name="count_stock">Count the stock</string>
    <string name="find_scarcest">Find the scarcest</string>
    <string name="inspect">Inspect the shelves</string>
    <string name="counted">Kinds of item: %d</string>
    <string name="scarcest">Scarcest: %s</string>
    <string name="run_out">Items that have run out: %d</string>
</resources>
