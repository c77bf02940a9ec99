package dev.asobi.spring.load.internal;

/** A run cannot begin, or its reports cannot be merged, for a reason that the user can put right. */
public final class InvalidPlanException extends IllegalArgumentException {

    private final String problem;

    private final String action;

    public InvalidPlanException(String problem, String action) {
        super(problem + ". " + action + ".");
        this.problem = problem;
        this.action = action;
    }

    public static void check(boolean holds, String problem, String action) {
        if (!holds) {
            throw new InvalidPlanException(problem, action);
        }
    }

    public String problem() {
        return this.problem;
    }

    public String action() {
        return this.action;
    }
}
