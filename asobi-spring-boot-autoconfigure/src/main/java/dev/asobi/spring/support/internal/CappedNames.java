package dev.asobi.spring.support.internal;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps the set of tag values that a game can feed finite: past the cap, a new name becomes {@code other}. */
public final class CappedNames {

    private static final int MAX_NAMES = 100;

    private static final int MAX_LENGTH = 100;

    private final Set<String> seen = ConcurrentHashMap.newKeySet();

    public String cap(String name) {
        if (this.seen.contains(name)) {
            return name;
        }
        synchronized (this) {
            if (this.seen.size() >= MAX_NAMES || name.length() > MAX_LENGTH) {
                return "other";
            }
            this.seen.add(name);
            return name;
        }
    }
}
