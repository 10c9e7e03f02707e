package com.example.pantry;

import android.app.AlertDialog;
import android.app.Dialog;
import android.app.DialogFragment;
import android.os.Bundle;

/** A dialog that survives rotation and process death, since all that it knows is in its arguments. */
public final class Prompt extends DialogFragment {
    private static final String TEXT = "text";
    private static final String AGREE = "agree";
    private static final String SUBJECT = "subject";

    static Prompt message(String text) {
        Bundle arguments = new Bundle();
        arguments.putString(TEXT, text);
        Prompt prompt = new Prompt();
        prompt.setArguments(arguments);
        return prompt;
    }

    static Prompt question(String text, int agree, long subject) {
        Prompt prompt = message(text);
        prompt.getArguments().putInt(AGREE, agree);
        prompt.getArguments().putLong(SUBJECT, subject);
        return prompt;
    }

    @Override
    public Dialog onCreateDialog(Bundle saved) {
        Bundle arguments = getArguments();
        Screen screen = (Screen) getActivity();
        AlertDialog.Builder dialog = new AlertDialog.Builder(screen).setMessage(arguments.getString(TEXT));
        if (!arguments.containsKey(AGREE)) {
            return dialog.setPositiveButton(R.string.ok, null).create();
        }
        long subject = arguments.getLong(SUBJECT);
        return dialog.setPositiveButton(arguments.getInt(AGREE), (source, button) -> screen.onConfirmed(subject))
                .setNegativeButton(R.string.cancel, null)
                .create();
    }
}
