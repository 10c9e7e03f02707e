package com.example.pantry;

import android.view.LayoutInflater;
import android.view.View;
import android.view.ViewGroup;
import android.widget.BaseAdapter;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;

/** Shows a list of values, one row each. */
final class Rows<T> extends BaseAdapter {
    private final int layout;
    private final ToLongFunction<T> id;
    private final BiConsumer<View, T> bind;
    private List<T> values = Collections.emptyList();

    Rows(int layout, ToLongFunction<T> id, BiConsumer<View, T> bind) {
        this.layout = layout;
        this.id = id;
        this.bind = bind;
    }

    void show(List<T> values) {
        this.values = values;
        notifyDataSetChanged();
    }

    @Override
    public int getCount() {
        return values.size();
    }

    @Override
    public T getItem(int position) {
        return values.get(position);
    }

    @Override
    public long getItemId(int position) {
        return position < values.size() ? id.applyAsLong(values.get(position)) : -1;
    }

    @Override
    public boolean hasStableIds() {
        return true;
    }

    @Override
    public View getView(int position, View recycled, ViewGroup list) {
        View row = recycled != null ? recycled : LayoutInflater.from(list.getContext()).inflate(layout, list, false);
        bind.accept(row, values.get(position));
        return row;
    }
}
