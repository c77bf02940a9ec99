package dev.asobi.spring.test.internal.net;

import java.util.HashMap;
import java.util.Map;

/** The faults that a test has asked for in world traffic. They follow a player from socket to socket. */
public final class WorldFaults {

    private final Map<String, Integer> ticksToLose = new HashMap<>();

    private final Map<String, Long> ackDelays = new HashMap<>();

    private long ackDelay;

    public void loseNextTick(String playerId) {
        this.ticksToLose.merge(playerId, 1, Integer::sum);
    }

    public void delayAcks(String playerId, long millis) {
        this.ackDelays.put(playerId, millis);
    }

    public void delayAcks(long millis) {
        this.ackDelays.clear();
        this.ackDelay = millis;
    }

    public void clear() {
        this.ticksToLose.clear();
        delayAcks(0);
    }

    boolean losesTick(String playerId) {
        Integer left = this.ticksToLose.remove(playerId);
        if (left != null && left > 1) {
            this.ticksToLose.put(playerId, left - 1);
        }
        return left != null;
    }

    long ackDelay(String playerId) {
        return this.ackDelays.getOrDefault(playerId, this.ackDelay);
    }
}
