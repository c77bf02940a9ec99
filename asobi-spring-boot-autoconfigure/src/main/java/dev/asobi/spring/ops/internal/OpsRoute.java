package dev.asobi.spring.ops.internal;

import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.springframework.util.Assert;

/**
 * An operator route with its arguments, kept apart so that meters are tagged with the template.
 *
 * @param template the path below the operator prefix, and any query
 * @param variables the values of the template's variables
 */
record OpsRoute(String template, Map<String, String> variables) {

    static OpsRoute of(String path) {
        return new OpsRoute(path, Map.of());
    }

    static OpsRoute of(String path, String variable, String value) {
        Assert.hasLength(value, () -> "'" + variable + "' must not be empty");
        return new OpsRoute(path, Map.of(variable, value));
    }

    /** Adds a query. Its names are variables too, since an extension's come from the caller's data. */
    OpsRoute query(Map<String, String> query) {
        Map<String, String> variables = new HashMap<>(this.variables);
        StringJoiner pairs = new StringJoiner("&", "?", "").setEmptyValue("");
        query.forEach((name, value) -> {
            int index = variables.size();
            variables.put("name" + index, name);
            variables.put("value" + index, value);
            pairs.add("{name" + index + "}={value" + index + "}");
        });
        return new OpsRoute(this.template + pairs, variables);
    }
}
