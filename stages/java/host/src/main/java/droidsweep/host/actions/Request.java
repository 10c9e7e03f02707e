package droidsweep.host.actions;

import droidsweep.host.tree.Node;
import java.util.ArrayList;
import java.util.List;
import org.json.JSONArray;
import org.json.JSONObject;

/** One action: its fields, named as in droidsweep.gui.actions, and the position of its target in {@code tree}. */
public record Request(JSONObject fields, List<Node> tree, int position) {
    public Node target() {
        return tree.get(position);
    }

    public String text(String name) {
        return fields.optString(name);
    }

    public int number(String name) {
        return fields.optInt(name);
    }

    public boolean flag(String name) {
        return fields.optBoolean(name);
    }

    public List<String> texts(String name) {
        JSONArray array = fields.optJSONArray(name);
        List<String> texts = new ArrayList<>();
        for (int i = 0; i < array.length(); i++) texts.add(array.optString(i));
        return texts;
    }
}
