package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.internal.ManagedClient;

/** Gives a bot its listeners and schedules before it first connects. */
@FunctionalInterface
public interface BotOutfitter {

    /** Equips a bot, and returns what to run on its lane when it is retired. */
    Runnable equip(ManagedClient bot, int index);
}
