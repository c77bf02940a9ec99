package dev.asobi.spring.support.internal.concurrent;

import java.util.concurrent.Executor;
import org.springframework.core.task.VirtualThreadTaskExecutor;

/**
 * Where work runs. The executors are separate so that none can starve what it waits for.
 *
 * @param lanes where listeners run
 * @param futures where users' futures complete
 * @param calls where HTTP calls that return a future block
 * @param signIns where signing in blocks
 * @param dials where opening a socket blocks. Behind a fleet's sign-ins, it would run out of time before it began.
 * @param routines gives each task a thread of its own, for code that waits a long while in a straight line
 * @param searches where paths are planned. A long search would hold up the lanes, whose pool does not grow for it.
 */
public record Workers(
        Executor lanes,
        Executor futures,
        Executor calls,
        Executor signIns,
        Executor dials,
        Executor routines,
        Executor searches) {

    /** How many sign-ins can block at once. */
    public static final int SIGN_IN_THREADS = 16;

    /** How many calls may hang in the token store before it is left alone. Each holds a thread for sign-ins. */
    public static final int MAX_OVERDUE_STORE_CALLS = 32;

    /** How many routines can run at once on a JDK that has no virtual threads. */
    public static final int MAX_ROUTINE_THREADS = 4000;

    /** Says whether the application has asked for its listeners to run on virtual threads. */
    public boolean hasVirtualLanes() {
        return this.lanes instanceof VirtualThreadTaskExecutor;
    }
}
