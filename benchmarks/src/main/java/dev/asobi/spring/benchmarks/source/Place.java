package dev.asobi.spring.benchmarks.source;

import java.util.List;

/** A world or a match, as the frames that its bots receive. */
interface Place {

    /** Returns the frames that a bot receives on joining. */
    List<String> join(Broadcaster.Member member);

    /** Moves on, and returns the frame that says so. */
    String next();

    /** Returns the number of the latest frame. */
    long sequence();
}
