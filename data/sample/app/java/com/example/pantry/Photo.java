package com.example.pantry;

/** An entry of the photo diary. It stays when its picture is deleted. */
final class Photo {
    final long id;
    final String name;
    final boolean hasPicture;

    Photo(long id, String name, boolean hasPicture) {
        this.id = id;
        this.name = name;
        this.hasPicture = hasPicture;
    }
}
