<resources>
    <string name="tools">Tools</string>
    <string name="count_stock">Count the stock</string>
    <string name="find_scarcest">Find the scarcest</string>
    <string name="inspect">Inspect the shelves</string>
    <string name="counted">Kinds of item: %d</string>
    <string name="scarcest">Scarcest: %s</string>
    <string name="run_out">Items that have run out: %d</string>
    <string name="recipes">Recipes</string>
    <string name="cookbook">Cookbook.zip</string>
    <string name="diary">Photo diary</string>
    <string name="add_up">Sum</string>
    <string name="play">Play</string>
    <string name="count_words">Count the words</string>
    <string name="empty_file">This file is empty.</string>
    <string name="files">Files in this folder: %d</string>
    <string name="take_photo">Take a photo</string>
    <string name="photo">Photo</string>
    <string name="photo_taken">It is in the photo diary</string>
    <string name="photo_question">Delete this photo?</string>
    <string name="send">Send</string>
    <string name="no_messenger">No app can send a message.</string>
</resources>
