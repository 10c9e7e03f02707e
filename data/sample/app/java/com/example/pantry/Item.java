package com.example.pantry;

/** Something in the pantry. */
final class Item {
    static final long NEW = -1;
    static final int MAX_QUANTITY = 999;

    final long id;
    final String name;
    final int quantity;
    final String notes;

    Item(long id, String name, int quantity, String notes) {
        this.id = id;
        this.name = name;
        this.quantity = Math.max(0, Math.min(quantity, MAX_QUANTITY));
        this.notes = notes;
    }
}
