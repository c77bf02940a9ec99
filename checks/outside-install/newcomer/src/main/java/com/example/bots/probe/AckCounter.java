package com.example.bots.probe;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiListener;
import jakarta.annotation.PreDestroy;

/** Counts only the acks that come once main has returned, which shows that the application outlives it. */
@AsobiBot("wanderers")
class AckCounter {

    private static final int ENOUGH = 10;

    private final String label;

    private final Probe probe;

    private int acks;

    AckCounter(AsobiClient me, int index, Probe probe) {
        this.label = me.name() + " at " + index;
        this.probe = probe;
    }

    @AsobiListener("world.ack")
    void count() {
        if (this.probe.mainHasReturned() && ++this.acks == ENOUGH) {
            Probe.report("acknowledged " + this.label + " on " + Thread.currentThread());
        }
    }

    @PreDestroy
    void destroy() {
        Probe.report("destroyed " + this.label);
    }
}
