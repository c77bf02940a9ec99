package dev.asobi.spring.test.internal.lua;

import dev.asobi.spring.test.internal.lua.Library.Args;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** What the sandbox leaves of the table {@code os}. Times have fractions of a second, and are in UTC. */
final class OsLibrary {

    private static final Pattern FIELD = Pattern.compile("%(.)");

    /** The fields that {@link java.util.Formatter} writes as C does. */
    private static final String SAME_FIELDS = "AaBbDdFHIMmSTYy";

    private static final Map<String, String> OTHER_FIELDS = Map.of(
            "c", "%1$ta %1$tb %1$te %1$tT %1$tY", "x", "%1$tD", "X", "%1$tT", "p", "%1$Tp", "Z", "UTC", "%", "%%");

    static final Library LIBRARY = new Library("os.")
            .function("time", (args) -> args.has(0) ? timeOf(args) : (Object) now(args))
            .function("clock", (args) -> args.vm().environment.uptimeMillis().getAsLong() / 1000.0)
            .function("difftime", (args) -> args.real(0) - args.real(1))
            .function("date", OsLibrary::date);

    private OsLibrary() {}

    private static double now(Args args) {
        return args.vm().environment.epochMillis().getAsLong() / 1000.0;
    }

    private static Object timeOf(Args args) {
        LuaTable date = args.table(0);
        Args fields = new Args(args.vm(), "os.time's {year, month, day, hour, min, sec}", new Object[] {
            date.get("year"), date.get("month"), date.get("day"), date.get("hour"), date.get("min"), date.get("sec")
        });
        return LocalDateTime.of((int) fields.integer(0), (int) fields.integer(1), (int) fields.integer(2), 0, 0)
                        .toEpochSecond(ZoneOffset.UTC)
                + 3600 * fields.integer(3, 12)
                + 60 * fields.integer(4, 0)
                + fields.integer(5, 0);
    }

    private static Object date(Args args) {
        String format = args.has(0) ? args.string(0) : "%c";
        Instant instant = Instant.ofEpochSecond(Math.round(args.has(1) ? args.real(1) : now(args)));
        LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
        if (format.equals("*t")) {
            return new LuaTable(args.vm())
                    .set("year", (long) time.getYear())
                    .set("month", (long) time.getMonthValue())
                    .set("day", (long) time.getDayOfMonth())
                    .set("hour", (long) time.getHour())
                    .set("min", (long) time.getMinute())
                    .set("sec", (long) time.getSecond())
                    .set("wday", time.getDayOfWeek().getValue() % 7 + 1L);
        }
        return FIELD.matcher(format).replaceAll((field) -> {
            String name = field.group(1);
            String pattern = SAME_FIELDS.contains(name) ? "%1$t" + name : OTHER_FIELDS.get(name);
            if (pattern == null) {
                throw new LuaError(LuaError.Kind.UNSUPPORTED, "the embedded server's os.date has no %" + name);
            }
            return String.format(Locale.US, pattern, time);
        });
    }
}
