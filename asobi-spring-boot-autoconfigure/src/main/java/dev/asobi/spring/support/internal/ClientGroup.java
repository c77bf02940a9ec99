package dev.asobi.spring.support.internal;

/**
 * The clients that share a meter tag and a log: a fleet, or the service's own client with those that the factory makes.
 *
 * @param requestTypes caps the request types that become tag values
 */
public record ClientGroup(String name, ClientObserver observer, QuietLog log, CappedNames requestTypes) {

    public static final String DEFAULT = "default";

    public boolean isFleet() {
        return !DEFAULT.equals(this.name);
    }
}
