package dev.asobi.spring.test.internal.lua;

/**
 * {@code exp}, {@code log} and {@code pow}, rounded to the nearest float as the server's C library nearly always does.
 * {@link StrictMath} can be one digit off, which changes a result such as {@code math.floor(math.log(243, 3))}.
 */
final class Exponentials {

    private static final Sum LN2 = new Sum(0.6931471805599453, 2.3190468138462996e-17);

    private static final int TERMS = 22;

    private Exponentials() {}

    static double exp(double x) {
        return (Math.abs(x) < 700) ? preciseExp(new Sum(x, 0)).high() : StrictMath.exp(x);
    }

    static double log(double x) {
        return (x > 1e-250 && x < 1e250) ? preciseLog(x).high() : StrictMath.log(x);
    }

    static double pow(double x, double y) {
        double estimate = StrictMath.pow(x, y);
        double size = Math.abs(estimate);
        // Squares and square roots are common, and are exact already.
        if (y == 2 || y == 0.5 || !(Math.min(size, Math.abs(x)) > 1e-250 && Math.max(size, Math.abs(x)) < 1e250)) {
            return estimate;
        }
        return Math.copySign(
                preciseExp(preciseLog(Math.abs(x)).times(new Sum(y, 0))).high(), estimate);
    }

    /** Improves an estimate by one step of Newton's method. */
    private static Sum preciseLog(double x) {
        double estimate = StrictMath.log(x);
        Sum back = preciseExp(new Sum(estimate, 0));
        return Sum.of(estimate, ((x - back.high()) - back.low()) / x);
    }

    /** A Taylor series, after the powers of two are taken out. */
    private static Sum preciseExp(Sum x) {
        int twos = (int) Math.rint(x.high() / LN2.high());
        Sum rest = LN2.times(new Sum(-twos, 0)).plus(x.high()).plus(x.low());
        Sum sum = new Sum(1, 0);
        for (int n = TERMS; n > 0; n--) {
            sum = sum.times(rest)
                    .times(new Sum(1.0 / n, Math.fma(-1.0 / n, n, 1) / n))
                    .plus(1);
        }
        return new Sum(Math.scalb(sum.high(), twos), Math.scalb(sum.low(), twos));
    }

    /** A number with twice a float's digits, as the sum of two floats. */
    private record Sum(double high, double low) {

        static Sum of(double a, double b) {
            double high = a + b;
            double fromB = high - a;
            return new Sum(high, (a - (high - fromB)) + (b - fromB));
        }

        Sum plus(double value) {
            Sum sum = of(this.high, value);
            return of(sum.high, sum.low + this.low);
        }

        Sum times(Sum other) {
            double product = this.high * other.high;
            return of(
                    product, Math.fma(this.high, other.high, -product) + this.high * other.low + this.low * other.high);
        }
    }
}
