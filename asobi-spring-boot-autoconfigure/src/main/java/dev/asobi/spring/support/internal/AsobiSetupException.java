package dev.asobi.spring.support.internal;

import org.springframework.lang.Contract;

/**
 * The application cannot start as it is set up, for a reason that its owner can put right. Spring Boot shows the problem
 * and the action in place of a stack trace. Neither ever holds a secret.
 */
public final class AsobiSetupException extends IllegalStateException {

    private final String problem;

    private final String action;

    public AsobiSetupException(String problem, String action) {
        super(problem + ". " + action + ".");
        this.problem = problem;
        this.action = action;
    }

    @Contract("false, _, _ -> fail")
    public static void check(boolean holds, String problem, String action) {
        if (!holds) {
            throw new AsobiSetupException(problem, action);
        }
    }

    public String problem() {
        return this.problem;
    }

    public String action() {
        return this.action;
    }
}
