package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.fleet.AsobiFleet;
import java.time.Duration;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Logs how many bots are ready while a fleet connects or reconnects, with an estimate of the time left. */
final class ProgressLogger implements Runnable {

    static final Duration INTERVAL = Duration.ofSeconds(1);

    private static final int SECONDS_BETWEEN_LINES = 5;

    private static final Log logger = LogFactory.getLog(AsobiFleet.class);

    private final DefaultAsobiFleet fleet;

    private final String prefix;

    private int seconds;

    /** Counting asks every bot, so a fleet that is all ready is counted less often. */
    private int secondsToSkip;

    private int fewest;

    private int secondsAtFewest;

    private int lastLogged = -1;

    /** A bot or two between matches is not worth a line, so only the first arrival and the slow ones are announced. */
    private boolean announce = true;

    ProgressLogger(DefaultAsobiFleet fleet, String prefix) {
        this.prefix = prefix;
        this.fleet = fleet;
    }

    @Override
    public void run() {
        if (this.secondsToSkip > 0) {
            this.secondsToSkip--;
            return;
        }
        int total = (int) this.fleet.bots().stream()
                .filter((bot) -> !bot.status().standby())
                .count();
        int ready = this.fleet.readyCount();
        this.seconds++;
        if (ready >= total) {
            if (this.announce && total > 0) {
                logger.info(this.prefix
                        + "Fleet %s: all %d bots are ready after %d s"
                                .formatted(this.fleet.name(), total, this.seconds));
            }
            this.announce = false;
            this.seconds = 0;
            this.lastLogged = -1;
            this.secondsToSkip = SECONDS_BETWEEN_LINES - 1;
            return;
        }
        if (this.seconds == 1 || ready <= this.fewest) {
            this.fewest = ready;
            this.secondsAtFewest = this.seconds;
        }
        if (this.seconds % SECONDS_BETWEEN_LINES == 0 && ready != this.lastLogged) {
            this.lastLogged = ready;
            this.announce = true;
            String estimate = (ready > this.fewest)
                    ? ", about %d s to go"
                            .formatted(1
                                    + (long) (total - ready)
                                            * (this.seconds - this.secondsAtFewest)
                                            / (ready - this.fewest))
                    : "";
            logger.info(this.prefix
                    + "Fleet %s: %d of %d bots are ready%s".formatted(this.fleet.name(), ready, total, estimate));
        }
    }
}
