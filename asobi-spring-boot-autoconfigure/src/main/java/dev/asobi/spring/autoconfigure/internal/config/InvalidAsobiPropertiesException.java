package dev.asobi.spring.autoconfigure.internal.config;

/** The {@code asobi.*} properties are wrong, or contradict each other. The message never holds a secret. */
public class InvalidAsobiPropertiesException extends IllegalStateException {

    private final String problem;

    private final String action;

    public InvalidAsobiPropertiesException(String problem, String action) {
        super(problem + ". " + action + ".");
        this.problem = problem;
        this.action = action;
    }

    public static void check(boolean holds, String problem, String action) {
        if (!holds) {
            throw new InvalidAsobiPropertiesException(problem, action);
        }
    }

    public String problem() {
        return this.problem;
    }

    public String action() {
        return this.action;
    }
}
