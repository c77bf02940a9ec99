package dev.asobi.spring.client.internal.ownership;

import java.util.Base64;
import java.util.BitSet;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What one process tells the others, in a direct message from a player to itself. The server stores these, and two
 * releases meet in a deploy, so the format has a version: {@code asobi-owner/1 group kind process number busy}. The group
 * and the process are hexadecimal, the number is decimal, and {@code busy} is a bit set in base64, or {@code -}. A
 * {@link Kind#SEATED} ends with one more field, its world.
 *
 * @param group tells applications, fleets and shards apart
 * @param number a term, or the process that an {@link Kind#OFFER} is for
 * @param busy the positions in their shard of the bots that the sender will not let go yet, or that are in the world
 * @param world the id of the world that a {@link Kind#SEATED} is about
 */
public record Signal(
        String group,
        Kind kind,
        long process,
        long number,
        BitSet busy,
        @Nullable String world) {

    private static final String PREFIX = "asobi-owner/1";

    /** How many bots {@link #busy} can name within the server's 2,000 bytes. Later ones are handed over at once. */
    private static final int MAX_BUSY = 11_000;

    private static final Pattern FORMAT = Pattern.compile(
            PREFIX + " (\\p{XDigit}{1,32}) ([a-z]+) (\\p{XDigit}{1,15}) (\\d{1,18}) (-|[A-Za-z0-9+/]+)(?: (\\S+))?");

    public Signal(String group, Kind kind, long process, long number, BitSet busy) {
        this(group, kind, process, number, busy, null);
    }

    /** Returns {@code null} unless the text is a signal that this release understands. */
    public static @Nullable Signal parse(String text) {
        Matcher parts = FORMAT.matcher(text);
        try {
            return parts.matches()
                    ? new Signal(
                            parts.group(1),
                            Kind.valueOf(parts.group(2).toUpperCase(Locale.ROOT)),
                            Long.parseLong(parts.group(3), 16),
                            Long.parseLong(parts.group(4)),
                            parts.group(5).equals("-")
                                    ? new BitSet()
                                    : BitSet.valueOf(Base64.getDecoder().decode(parts.group(5))),
                            parts.group(6))
                    : null;
        } catch (IllegalArgumentException malformed) {
            return null;
        }
    }

    public String text() {
        String bots = Base64.getEncoder()
                .withoutPadding()
                .encodeToString(this.busy.get(0, MAX_BUSY).toByteArray());
        return String.join(
                        " ",
                        PREFIX,
                        this.group,
                        this.kind.name().toLowerCase(Locale.ROOT),
                        Long.toHexString(this.process),
                        Long.toString(this.number),
                        bots.isEmpty() ? "-" : bots)
                + ((this.world != null) ? " " + this.world : "");
    }

    /** Says whether the sender's term beats another's. The process breaks a tie. */
    public boolean outranks(long term, long process) {
        return (this.number != term) ? this.number > term : this.process > process;
    }

    /** What a signal says. */
    public enum Kind {
        /** The sender has started, and takes over from whoever answers. */
        HELLO,
        /** The sender is active in this term: a claim, and later a sign of life. */
        ACTIVE,
        /** The sender stands by, and asks for a sign of life. */
        PING,
        /** As {@link #PING}, from a process that still acts for some of the players. */
        HOLDING,

        /** The sender's policy has left these bots in a world, for its successor to adopt. It comes before {@link #HOLDING}. */
        SEATED,

        /** This player's later events are the sender's. It is the one signal that each bot sends for itself. */
        SWITCH,
        /** The sender is stopping, and asks a standby to take over. */
        OFFER,
        /** The sender has stopped. */
        GONE,
        /** The sender stands by, but its socket has drawn the player's world away from the active process. */
        RESUMED
    }
}
