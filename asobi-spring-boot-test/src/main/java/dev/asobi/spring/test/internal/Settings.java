package dev.asobi.spring.test.internal;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a server is built with, and the defaults. The server reads it only while it is being built. */
public final class Settings {

    public int port;

    public boolean limits = true;

    public boolean addressLimits = true;

    public @Nullable String opsSecret;

    public boolean binaryWire = true;

    public boolean guestSignIn = true;

    public Duration accessTokenLifetime = Duration.ofMinutes(60);

    public Duration idleTimeout = Duration.ofSeconds(60);

    public int historySize = 1000;

    public boolean virtualTime;

    /** Unless it is set, it is 0 in virtual time, and each run differs in real time. */
    public @Nullable Long seed;

    /** Each way. Unless it is set, there is none. */
    public @Nullable Duration networkDelay;

    /** The real time that one task may take in virtual time. Unless it is set, ten seconds. */
    public @Nullable Duration blockingLimit;
}
