package dev.asobi.spring.autoconfigure;

/** The {@code asobi.*} properties are wrong, or contradict each other. The message never holds a secret. */
class InvalidAsobiPropertiesException extends IllegalStateException {

    private final String problem;

    private final String action;

    InvalidAsobiPropertiesException(String problem, String action) {
        super(problem + ". " + action + ".");
        this.problem = problem;
        this.action = action;
    }

    static void check(boolean holds, String problem, String action) {
        if (!holds) {
            throw new InvalidAsobiPropertiesException(problem, action);
        }
    }

    String problem() {
        return this.problem;
    }

    String action() {
        return this.action;
    }
}
