package dev.asobi.spring.actuate.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.InstanceOfAssertFactories.LIST;

import dev.asobi.spring.navigation.NavigationMap;
import dev.asobi.spring.navigation.Point;
import dev.asobi.spring.navigation.internal.DefaultNavigationMap;
import dev.asobi.spring.navigation.internal.Navigator;
import dev.asobi.spring.protocol.WorldTerrain;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.routine.internal.WalkReport;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.zip.DeflaterInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NavigationReportTests {

    private static Navigator enter(NavigationMap map) {
        return DefaultNavigationMap.of(map).enter("guards", "world", () -> 0);
    }

    private static Map<String, Object> report(Navigator navigator, String area) {
        return NavigationReport.of(new WalkReport(navigator, List.of(), null), NavigationReport.parseArea(area));
    }

    @Test
    void anAreaWithTooManyWallsIsNarrowedToItsMiddle() {
        Navigator pillars = enter(NavigationMap.grid(2048, 2048, 1, (column, row) -> column % 2 + row % 2 > 0));
        Map<String, Object> report = report(pillars, "0,0,2048,2048");
        assertThat(report).containsEntry("wallsWithin", List.of(960.0, 960.0, 1088.0, 1088.0));
        assertThat(report.get("walls")).asInstanceOf(LIST).hasSize(64 * 64);
        assertThat(report(pillars, "0,0,100,100")).doesNotContainKey("wallsWithin");
    }

    @Test
    void aLearnedWallComesWithANewVersion() {
        Navigator learned = enter(NavigationMap.learned(10));
        Object before = report(learned, "0,0,100,100").get("version");
        learned.markBlocked(new Point(19, 15), new Point(50, 15), 0);
        assertThat(report(learned, "0,0,100,100"))
                .containsEntry("walls", List.of(List.of(20.0, 10.0, 30.0, 20.0)))
                .doesNotContainEntry("version", before);
        assertThat(report(learned, "-1e300,-1e300,1e300,1e300"))
                .containsEntry("wallsWithin", List.of(-20480.0, -20480.0, 20480.0, 20480.0));
    }

    @Test
    void terrainShowsAsItArrives() throws IOException {
        Navigator terrain = enter(NavigationMap.terrain(640, (tile) -> tile.column() != 3));
        byte[] tiles = new DeflaterInputStream(new ByteArrayInputStream(new byte[64 * 64 * 4])).readAllBytes();
        terrain.addTerrain(new WorldTerrain(new Zone(1, 0), tiles));
        assertThat(report(terrain, "0,0,2000,2000")).containsEntry("walls", List.of(List.of(670.0, 0.0, 680.0, 640.0)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "1,2,3", "a,b,c,d", "9,0,1,1", "0,0,NaN,1", "0,0,1,Infinity"})
    void aBadAreaIsRefused(String area) {
        assertThatIllegalArgumentException().isThrownBy(() -> NavigationReport.parseArea(area));
    }
}
