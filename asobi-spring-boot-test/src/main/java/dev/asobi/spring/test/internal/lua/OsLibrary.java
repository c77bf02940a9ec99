package dev.asobi.spring.test.internal.lua;

import dev.asobi.spring.test.internal.lua.Library.Args;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.IsoFields;
import java.util.Locale;

/** What the sandbox leaves of the table {@code os}. Times have fractions of a second, and are in UTC. */
final class OsLibrary {

    /** Luerl replaces these one after another, each throughout the format, and leaves any other as it is. */
    private static final String FIELDS = "AaBbcDdeFHIMmnPpSTtuVWwXxYyZ%";

    static final Library LIBRARY = new Library("os.")
            .function(
                    "time",
                    (args) ->
                            (args.count() == 1 && args.get(0) instanceof LuaTable) ? timeOf(args) : (Object) now(args))
            .function("clock", (args) -> args.vm().environment.uptimeMillis().getAsLong() / 1000.0)
            .function("difftime", OsLibrary::difference)
            .function("date", OsLibrary::date);

    private OsLibrary() {}

    private static double now(Args args) {
        return args.vm().environment.epochMillis().getAsLong() / 1000.0;
    }

    private static Object difference(Args args) {
        if (args.value(1) instanceof Number earlier && args.get(0) instanceof Number later) {
            return Numbers.subtract(later, earlier);
        }
        throw LuaError.fatal("os.difftime needs two numbers");
    }

    private static Object timeOf(Args args) {
        LuaTable date = args.table(0);
        for (String field : new String[] {"day", "month", "year"}) {
            if (date.get(field) == Lua.NIL) {
                throw new LuaError("os.time needs a " + field).caughtAs("bad argument %s to 'time'", field);
            }
        }
        try {
            // Erlang takes month 13 for the next January.
            int month = field(date, "month", 0);
            return LocalDateTime.of(
                            field(date, "year", 0) + ((month == 13) ? 1 : 0),
                            (month == 13) ? 1 : month,
                            field(date, "day", 0),
                            field(date, "hour", 12),
                            field(date, "min", 0),
                            field(date, "sec", 0))
                    .toEpochSecond(ZoneOffset.UTC);
        } catch (DateTimeException ex) {
            throw LuaError.fatal("os.time has no valid date"
                    + LuaError.differs("each field must be an integer within its range", "add seconds to the result"));
        }
    }

    private static int field(LuaTable date, String name, int otherwise) {
        if (date.get(name) instanceof Long value && value >= 0 && value <= Integer.MAX_VALUE) {
            return value.intValue();
        }
        if (date.get(name) != Lua.NIL) {
            throw new DateTimeException(name);
        }
        return otherwise;
    }

    private static Object date(Args args) {
        if (!(((args.count() > 0) ? args.get(0) : "%c") instanceof String format)) {
            throw args.error(
                    "has no format" + LuaError.differs("the format must be a string, and not nil", "write \"%c\""));
        }
        if (args.count() > 2 || (args.count() == 2 && !(args.get(1) instanceof Number))) {
            throw args.bad(1, "a number, and the last");
        }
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
        String text = format;
        for (char field : FIELDS.toCharArray()) {
            text = text.contains("%" + field) ? text.replace("%" + field, format(field, time)) : text;
        }
        return text;
    }

    private static String format(char field, LocalDateTime time) {
        return switch (field) {
            case 'c' ->
                DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss uuuu", Locale.US)
                        .format(time);
            case 'e' -> String.format(Locale.US, "%2d", time.getDayOfMonth());
            case 'n' -> "\n";
            case 't' -> "\t";
            case 'P' -> (time.getHour() < 12) ? "am" : "pm";
            case 'p' -> (time.getHour() < 12) ? "AM" : "PM";
            case 'u' -> Integer.toString(time.getDayOfWeek().getValue());
            case 'w' -> Integer.toString(time.getDayOfWeek().getValue() % 7);
            case 'V', 'W' -> String.format(Locale.US, "%02d", time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
            case 'X' -> format('T', time);
            case 'x' -> format('D', time);
            case 'Z' -> "";
            case '%' -> "%";
            default -> String.format(Locale.US, "%t" + field, time);
        };
    }
}
