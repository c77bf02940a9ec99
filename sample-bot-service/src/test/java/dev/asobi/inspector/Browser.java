package dev.asobi.inspector;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;

/** The installed Chromium, with no window. All tests share one, since it is slow to start. */
public final class Browser implements AutoCloseable {

    private final ChromeDriver driver;

    private Browser(Path chromium, Path chromedriver) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(chromium.toFile())
                .addArguments(
                        "--headless", "--window-size=1280,800", "--disable-gpu", "--disable-quic", "--no-first-run")
                .addArguments("--disable-background-networking", "--disable-component-update", "--disable-sync");
        if ("root".equals(System.getProperty("user.name"))) {
            // Chromium does not start as root with its sandbox on.
            options.addArguments("--no-sandbox");
        }
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(chromedriver.toFile())
                .build();
        this.driver = new ChromeDriver(service, options);
    }

    private static Optional<Path> onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map((directory) -> Path.of(directory, program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** Waits until a check of the page passes. */
    public static void eventually(ThrowingRunnable check) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(25))
                .pollInSameThread()
                .untilAsserted(check);
    }

    /** Loads a page afresh, even if only its fragment differs from the one that is open. */
    public void open(String url) {
        this.driver.get("about:blank");
        this.driver.get(url);
    }

    /** Runs a script in the page, and returns what it returns. */
    public Object run(String script) {
        return this.driver.executeScript(script);
    }

    /** Takes on the size and the touch screen of a phone while a step runs. */
    public void asPhone(Runnable step) {
        this.driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 360, "height", 640, "deviceScaleFactor", 1, "mobile", true));
        this.driver.executeCdpCommand("Emulation.setTouchEmulationEnabled", Map.of("enabled", true));
        try {
            step.run();
        } finally {
            this.driver.executeCdpCommand("Emulation.setTouchEmulationEnabled", Map.of("enabled", false));
            this.driver.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
        }
    }

    /** Moves a finger up the screen from a point, by 100 pixels. */
    public void swipeUp(int x, int y) {
        for (int moved = 0; moved <= 100; moved += 20) {
            touch((moved == 0) ? "touchStart" : "touchMove", List.of(Map.of("x", x, "y", y - moved)));
        }
        touch("touchEnd", List.of());
    }

    private void touch(String type, List<Map<String, Integer>> points) {
        this.driver.executeCdpCommand("Input.dispatchTouchEvent", Map.of("type", type, "touchPoints", points));
    }

    /** Returns the text of each visible element that a selector finds, all read at one moment. */
    @SuppressWarnings("unchecked")
    public List<String> texts(String selector) {
        return (List<String>) this.driver.executeScript("""
                return [...document.querySelectorAll(arguments[0])]
                  .filter((node) => node.checkVisibility())
                  .map((node) => node.innerText.replace(/\\s+/g, " ").trim())""", selector);
    }

    public String text(String selector) {
        return String.join(" ", texts(selector));
    }

    /** Says whether an element is drawn faint. */
    public boolean isDimmed(String selector) {
        return Double.parseDouble(find(selector).getCssValue("opacity")) < 1;
    }

    public WebElement find(String selector) {
        return this.driver.findElement(By.cssSelector(selector));
    }

    /** Clicks at so many pixels from the centre of an element. */
    public void click(String selector, int across, int down) {
        new Actions(this.driver)
                .moveToElement(find(selector), across, down)
                .click()
                .perform();
    }

    /** Types into whatever has the focus. */
    public void press(CharSequence... keys) {
        new Actions(this.driver).sendKeys(keys).perform();
    }

    /** Clicks a link, and waits for the file that it saves. */
    public Path download(String selector, Path file) throws IOException {
        this.driver.executeCdpCommand(
                "Browser.setDownloadBehavior",
                Map.of(
                        "behavior",
                        "allow",
                        "downloadPath",
                        file.getParent().toRealPath().toString()));
        find(selector).click();
        eventually(() -> assertThat(file).isNotEmptyFile());
        return file;
    }

    @Override
    public void close() {
        this.driver.quit();
    }

    /** Gives a test the browser as a parameter, or skips it where there is none. */
    public static final class Installed implements ExecutionCondition, ParameterResolver {

        @Override
        public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
            return (onPath("chromium").isPresent() && onPath("chromedriver").isPresent())
                    ? ConditionEvaluationResult.enabled("Chromium is installed")
                    : ConditionEvaluationResult.disabled("It needs chromium and chromedriver on the PATH");
        }

        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == Browser.class;
        }

        @Override
        public Browser resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .computeIfAbsent(
                            Browser.class,
                            (key) -> new Browser(
                                    onPath("chromium").orElseThrow(),
                                    onPath("chromedriver").orElseThrow()),
                            Browser.class);
        }
    }
}
