package etlbench.report;

import static etlbench.report.Examples.method;
import static etlbench.report.Examples.passed;
import static org.assertj.core.api.Assertions.assertThat;

import etlbench.postgres.Programs;
import etlbench.results.MethodResult;
import etlbench.results.Status;
import etlbench.testing.Assume;
import etlbench.testing.Bench;
import java.awt.Rectangle;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/** The page that {@code bench report} writes, in a real browser with no network. */
class PageIT {
    private static final String MARKUP = "<img src=x onerror=alert(1)></script>";

    @TempDir
    static Path folder;

    private static ChromeDriver browser;

    @BeforeAll
    static void givenAPageOfThirtyMethods() {
        Assume.programs("chromium", "chromedriver");
        for (int millions : new int[] {1, 10}) {
            List<MethodResult> methods = new ArrayList<>(List.of(
                    Examples.described(passed(MARKUP, 2, 0.5 * millions), MARKUP, 5, MARKUP),
                    method("broken", Status.fail(MARKUP), 1, 0.1),
                    method("absent", Status.skip("not built"), 0)));
            for (int number = 1; number <= 27; number++) {
                methods.add(passed(
                        "polars_connectorx_" + number,
                        3 + 37 * (28 - number),
                        number * millions,
                        number * millions * 1.1));
            }
            Examples.save(
                    folder.resolve(millions + ".json"),
                    Examples.results("now", millions + "m", millions * 1_000_000L, methods));
        }
        assertThat(new Bench(folder)
                        .run("report", "1.json", "10.json", "--rows", "1b", "--out", "out")
                        .exits(0)
                        .out())
                .contains("Fastest:", "1,000,000,000 rows");

        ChromeOptions options = new ChromeOptions()
                .setBinary(Programs.onPath("chromium").orElseThrow().toFile())
                .addArguments(
                        "--headless",
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-quic",
                        "--disable-dev-shm-usage",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND");
        options.setCapability(ChromeOptions.LOGGING_PREFS, Map.of(LogType.BROWSER, "ALL"));
        // Given both programs, Selenium looks for no download.
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(
                                Programs.onPath("chromedriver").orElseThrow().toFile())
                        .build(),
                options);
    }

    @AfterAll
    static void closeTheBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    @AfterEach
    void theConsoleIsEmptyAndNothingWasFetched() {
        assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
        assertThat(browser.executeScript("return performance.getEntriesByType('resource').length"))
                .isEqualTo(0L);
    }

    private static void open(int width, String scheme) {
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
        browser.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
        browser.get(folder.resolve("out/benchmark_report.html").toUri().toString());
    }

    private static List<String> sortedBy(String heading) {
        WebElement table = browser.findElement(By.tagName("table"));
        table.findElement(By.xpath(".//button[.='" + heading + "']")).click();
        return table.findElements(By.cssSelector("td:first-child")).stream()
                .map(WebElement::getText)
                .toList();
    }

    @Test
    void theTableSortsByNumberWithMissingFiguresLast() {
        open(1280, "light");
        assertThat(sortedBy("Peak MiB"))
                .startsWith("broken", MARKUP, "polars_connectorx_27", "polars_connectorx_26")
                .endsWith("absent");
        assertThat(sortedBy("Peak MiB"))
                .startsWith("polars_connectorx_1", "polars_connectorx_2")
                .endsWith("broken", "absent");
        assertThat(sortedBy("Method"))
                .containsSequence("absent", "broken", "polars_connectorx_1", "polars_connectorx_2");
    }

    @Test
    void noLabelOfTheScatterCoversAnother() {
        open(1280, "light");
        List<Rectangle> labels =
                browser.findElement(By.className("scatter")).findElements(By.cssSelector("g > text")).stream()
                        .map(WebElement::getRect)
                        .map(box -> new Rectangle(box.x, box.y + 2, box.width, box.height - 4))
                        .toList();
        assertThat(labels)
                .hasSize(28)
                .allSatisfy(label ->
                        assertThat(labels).filteredOn(label::intersects).hasSize(1));
    }

    @Test
    void namesAndErrorsStayText() {
        open(1280, "light");
        assertThat(browser.findElement(By.className("pick")).getText()).isEqualTo(MARKUP);
        assertThat(browser.findElement(By.xpath("//tr[td='broken']")).getText()).contains(MARKUP);
        assertThat(browser.findElements(By.tagName("img"))).isEmpty();
    }

    @Test
    void aDarkPhoneShowsEveryLabelWithoutScrollingSideways() {
        open(360, "dark");
        assertThat(browser.findElement(By.tagName("body")).getCssValue("background-color"))
                .isEqualTo("rgba(18, 22, 29, 1)");
        assertThat(browser.executeScript("""
                const page = document.documentElement;
                return page.scrollWidth - page.clientWidth + [...document.querySelectorAll('svg text')]
                    .map(text => text.getBoundingClientRect()).filter(box => box.left < 0 || box.right > page.clientWidth).length""")).isEqualTo(0L);
    }
}
