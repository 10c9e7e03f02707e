package com.example.pantry;

/** A line of the shopping list. */
final class Purchase {
    final long id;
    final String name;
    final boolean bought;

    Purchase(long id, String name, boolean bought) {
        this.id = id;
        this.name = name;
        this.bought = bought;
    }
}
