package dev.asobi.spring.http.internal.wire;

import tools.jackson.databind.PropertyNamingStrategies;

/** Java names as the server spells them. */
public final class Names {

    private Names() {}

    /** Gives the name that Jackson gives a property, so that a parameter and a record component agree. */
    public static String snakeCase(String name) {
        return PropertyNamingStrategies.SNAKE_CASE.nameForField(null, null, name);
    }
}
