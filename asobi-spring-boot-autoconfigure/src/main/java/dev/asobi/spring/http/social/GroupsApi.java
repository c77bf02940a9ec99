package dev.asobi.spring.http.social;

import dev.asobi.spring.http.internal.wire.BodyField;
import dev.asobi.spring.http.internal.wire.ReplyField;
import java.util.List;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.service.annotation.DeleteExchange;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.HttpExchange;
import org.springframework.web.service.annotation.PostExchange;
import org.springframework.web.service.annotation.PutExchange;

/** Groups and their members. */
@HttpExchange("/api/v1/groups")
public interface GroupsApi {

    /** Creates a closed group that the caller owns. A name has 2 to 64 bytes. */
    default Group create(String name) {
        return create(name, GroupSettings.create());
    }

    /** Creates a group that the caller owns. */
    @PostExchange
    Group create(@BodyField String name, @BodyField GroupSettings settings);

    /** Returns a group, or fails with {@code social.group_not_found}. */
    @GetExchange("/{groupId}")
    Group get(@PathVariable String groupId);

    /** Changes the settings that are set. Asobi 0.97 answers an invalid one with {@code internal}. */
    @PutExchange("/{groupId}")
    Group update(@PathVariable String groupId, @BodyField GroupSettings settings);

    /** Joins an open group. */
    @PostExchange("/{groupId}/join")
    void join(@PathVariable String groupId);

    /** Leaves a group, if the caller is in it. */
    @PostExchange("/{groupId}/leave")
    void leave(@PathVariable String groupId);

    /** Lists a group's members. An unknown group has none. */
    @GetExchange("/{groupId}/members")
    @ReplyField("members")
    List<GroupMember> members(@PathVariable String groupId);

    /** Gives a member the role {@code admin}, {@code moderator} or {@code member}. */
    @PutExchange("/{groupId}/members/{playerId}/role")
    GroupMember setRole(@PathVariable String groupId, @PathVariable String playerId, @BodyField String role);

    /** Removes a member of lower rank than the caller. */
    @DeleteExchange("/{groupId}/members/{playerId}")
    void kick(@PathVariable String groupId, @PathVariable String playerId);
}
