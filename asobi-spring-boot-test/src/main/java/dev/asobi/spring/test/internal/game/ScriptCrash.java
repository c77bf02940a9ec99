package dev.asobi.spring.test.internal.game;

/** A script did what kills its match, world or zone on the real server. It has been reported already. */
@SuppressWarnings("serial")
public final class ScriptCrash extends RuntimeException {

    ScriptCrash() {
        super(null, null, false, false);
    }
}
