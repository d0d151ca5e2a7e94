// Written from the OpenAPI document by `make typescript-types`. Do not edit it.

export interface paths {
    "/v1/notifications": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List events
         * @description Newest first. An event must match every filter that is given.
         *
         *     Needs a key with `read`.
         */
        get: operations["list_notifications"];
        put?: never;
        /**
         * Post an event
         * @description Accepts one event. Once this has answered, the event is sent even if Temporal is down.
         *
         *     Needs a key with `send`.
         */
        post: operations["post_notification"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/notifications/{notification_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get an event
         * @description The event as it was posted, with its counts by channel and status.
         *
         *     Needs a key with `read`.
         */
        get: operations["get_notification"];
        put?: never;
        post?: never;
        /**
         * Withdraw an event
         * @description Removes its inbox items, and stops whatever is still unsent.
         *
         *     Needs a key with `send`.
         */
        delete: operations["withdraw_notification"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/notifications/{notification_id}/users/{user_id}/resolve": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Resolve an event for one person
         * @description Says that this person is done. It counts as their answer, unless they have given one.
         *
         *     Needs a key with `send`.
         */
        post: operations["resolve_user"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/notifications/dry-run": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Rehearse an event
         * @description What each step of the route would do if nobody reacted. It stores and sends nothing.
         *
         *     Needs a key with `send`.
         */
        post: operations["dry_run_notification"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/notifications/{notification_id}/timeline": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get an event's timeline
         * @description Each decision about this event, skips included: for one user, or user by user.
         *
         *     Needs a key with `read`.
         */
        get: operations["get_timeline"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user_id}/timeline": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a user's timeline
         * @description This user's latest events, each with its decisions. It outlives the user.
         *
         *     Needs a key with `read`.
         */
        get: operations["get_user_timeline"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/notifications/{notification_id}/coverage": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get coverage
         * @description Each recipient with one status. As CSV it has everyone who matches, and no pages.
         *
         *     Needs a key with `read`.
         */
        get: operations["get_coverage"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List users
         * @description In the order of their ids.
         *
         *     Needs a key with `read`.
         */
        get: operations["list_users"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get user
         * @description The user's profile.
         *
         *     Needs a key with `read`.
         */
        get: operations["get_user"];
        /**
         * Save user
         * @description Creates or changes a user. A new zone moves their waiting digests.
         *
         *     Needs a key with `send`.
         */
        put: operations["put_user"];
        post?: never;
        /**
         * Delete user
         * @description Removes the profile, preferences and inbox, and stops whatever is still unsent.
         *
         *     Needs a key with `send`.
         */
        delete: operations["delete_user"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user_id}/tokens": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Create user token
         * @description A short-lived token that opens this user's inbox and preferences, and nothing else.
         *
         *     Needs a key with `send` and `read`.
         */
        post: operations["create_user_token"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/guests": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List guests
         * @description Each time that an event named this address with no id, newest first.
         *
         *     The id takes a user's place in timelines, deliveries, export and erasure.
         *
         *     Needs a key with `read`.
         */
        get: operations["list_guests"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/topics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List topics
         * @description Each that has a name, a watcher or a mute, in the order of their ids.
         *
         *     Needs a key with `read`.
         */
        get: operations["list_topics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/topics/{topic}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get topic
         * @description Its name, and how many watch it and have muted it.
         *
         *     Needs a key with `read`.
         */
        get: operations["get_topic"];
        /**
         * Name a topic
         * @description Gives it the name by which people know it. A topic works without one.
         *
         *     Needs a key with `send`.
         */
        put: operations["put_topic"];
        post?: never;
        /**
         * Delete topic
         * @description Removes its name, its watchers and its mutes. Its events stay.
         *
         *     Needs a key with `send`.
         */
        delete: operations["delete_topic"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/topics/{topic}/users": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List subscribers
         * @description Its watchers, in the order of their ids. `muted=true` lists all who have muted it.
         *
         *     Needs a key with `read`.
         */
        get: operations["list_subscribers"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/topics/{topic}/users/{user_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Watch, mute or unmute
         * @description With no body, the user watches the topic, and a mute of theirs stays.
         *
         *     `muted` alone changes the mute and nothing else. That is all that a user's token may send, and
         *     only for a topic of an event that the user got. A tenant bears only on the mute.
         *
         *     Needs a key with `send`, or the user's token.
         */
        put: operations["subscribe"];
        post?: never;
        /**
         * Unsubscribe
         * @description Succeeds whether or not the user was watching. A mute of theirs stays.
         *
         *     Needs a key with `send`.
         */
        delete: operations["unsubscribe"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user_id}/topics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a user's topics
         * @description Those that the user watches or has muted. Their own token lists only the muted ones.
         *
         *     Needs a key with `read`, or the user's token.
         */
        get: operations["list_user_topics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/import": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Import users
         * @description Creates and changes users from CSV or JSON Lines, up to 200 MiB, or from a workbook.
         *
         *     Only the columns that the file has are changed, and an empty cell clears its field. With no id
         *     column, a row is for the user who has its address. Bad rows are listed and the others imported.
         *     A file that is refused changes nothing.
         *
         *     Needs a key with `send`.
         */
        post: operations["import_users"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user_id}/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Export user
         * @description All that is stored about the user, as one JSON object of lists.
         *
         *     Needs a key with `admin`.
         */
        get: operations["export_user"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user_id}/erase": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Erase user
         * @description Removes the user's id, name, addresses and data from every table. It cannot be undone.
         *
         *     Needs a key with `admin`.
         */
        post: operations["erase_user"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user_id}/inbox": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get inbox
         * @description Newest first. An item that the access check now denies is left out.
         *
         *     Needs a key with `read`, or the user's token.
         */
        get: operations["get_inbox"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user_id}/inbox/count": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Count unread
         * @description Asks no access check: it goes by the latest answers.
         *
         *     Needs a key with `read`, or the user's token.
         */
        get: operations["count_unread"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user_id}/inbox/read-all": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Mark all read
         * @description Marks every item as read, or those of one group, and stops their unsent email.
         *
         *     Needs a key with `send`, or the user's token.
         */
        post: operations["read_all"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user_id}/inbox/{item}/read": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Mark read
         * @description Also stops the item's email, if that has not gone yet.
         *
         *     Needs a key with `send`, or the user's token.
         */
        post: operations["read_item"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user_id}/inbox/{item}/unread": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Mark unread
         * @description Makes the item count as unread again.
         *
         *     Needs a key with `send`, or the user's token.
         */
        post: operations["unread_item"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user_id}/inbox/{item}/archive": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Archive item
         * @description Hides the item and, like reading, stops its unsent email.
         *
         *     Needs a key with `send`, or the user's token.
         */
        post: operations["archive_item"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user_id}/inbox/{item}/unarchive": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Unarchive item
         * @description Returns the item to its place in the inbox, read or unread as it was.
         *
         *     Needs a key with `send`, or the user's token.
         */
        post: operations["unarchive_item"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user_id}/inbox/{item}/actions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Answer item
         * @description The first answer stands, and settles the event's toasts, emails and reminders.
         *
         *     A snooze is no answer. It gets 422 if the item no longer offers it.
         *
         *     Needs a key with `send`, or the user's token.
         */
        post: operations["answer_item"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user_id}/inbox/stream": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Stream inbox
         * @description Server-sent events named `inbox`, with `{"unread": N}`: one now, and one after each change.
         *
         *     It ends when the token expires, the user or the tenant is deleted, or the server stops.
         *     Then connect again.
         *
         *     Needs a key with `read`, or the user's token.
         */
        get: operations["stream_inbox"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user_id}/preferences": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List preferences
         * @description What is in effect for each listed type, and the switch for all optional email.
         *
         *     Needs a key with `read`, or the user's token.
         */
        get: operations["list_preferences"];
        /**
         * Switch all optional email
         * @description Turns all optional email off, or on again. Each type's own choice is kept.
         *
         *     Needs a key with `send`, or the user's token.
         */
        put: operations["put_general_preferences"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user_id}/preferences/{type}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get preference
         * @description What is in effect for one type, listed or not.
         *
         *     Needs a key with `read`, or the user's token.
         */
        get: operations["get_preference"];
        /**
         * Change preference
         * @description A new email mode applies to the events that are still waiting too.
         *
         *     Needs a key with `send`, or the user's token.
         */
        put: operations["put_preference"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/types": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List types
         * @description Every type, each with its policy.
         *
         *     Needs a key with `read`.
         */
        get: operations["list_types"];
        /**
         * Save several types
         * @description Creates or replaces several types, by key, or none if any is refused. Others are kept.
         *
         *     Needs a key with `admin`.
         */
        put: operations["put_types"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/types/{key}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get type
         * @description The type as it stands today, with its policy.
         *
         *     Needs a key with `read`.
         */
        get: operations["get_type"];
        /**
         * Save type
         * @description Creates or replaces a type. Events in flight keep their templates and their route.
         *
         *     Needs a key with `admin`.
         */
        put: operations["put_type"];
        post?: never;
        /**
         * Delete type
         * @description Its old events and inbox items stay, and people's choices count again if the key returns.
         *
         *     Needs a key with `admin`.
         */
        delete: operations["delete_type"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/types/{key}/policy": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get policy
         * @description The installation's switches for this type, or those in effect for a tenant.
         *
         *     Needs a key with `read`.
         */
        get: operations["get_policy"];
        /**
         * Change policy
         * @description Applies to whatever is still unsent too. A field that is left out keeps its value.
         *
         *     Needs a key with `admin`.
         */
        put: operations["put_policy"];
        post?: never;
        /**
         * Delete tenant policy
         * @description The tenant follows the installation's policy for this type again.
         *
         *     Needs a key with `admin`.
         */
        delete: operations["delete_tenant_policy"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/brand": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get brand
         * @description The name, logo, colour, footer and sender that emails and their linked pages have.
         *
         *     Needs a key with `read`.
         */
        get: operations["get_brand"];
        /**
         * Change brand
         * @description Applies to every message that is written from now on.
         *
         *     Needs a key with `admin`.
         */
        put: operations["put_brand"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/layouts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List layouts
         * @description Every layout but the built-in one, which serves while none has the key `default`.
         *
         *     Needs a key with `read`.
         */
        get: operations["list_layouts"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/layouts/{key}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get layout
         * @description The layout as it was saved.
         *
         *     Needs a key with `read`.
         */
        get: operations["get_layout"];
        /**
         * Save layout
         * @description Creates or replaces a layout. An event keeps the one that it was posted under.
         *
         *     Needs a key with `admin`.
         */
        put: operations["put_layout"];
        post?: never;
        /**
         * Delete layout
         * @description Deleting `default` brings the built-in layout back.
         *
         *     Needs a key with `admin`.
         */
        delete: operations["delete_layout"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tenants": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List tenants
         * @description In the order of their ids.
         *
         *     Needs a key with `read`.
         */
        get: operations["list_tenants"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tenants/{tenant_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get tenant
         * @description The tenant as it was saved.
         *
         *     Needs a key with `read`.
         */
        get: operations["get_tenant"];
        /**
         * Put tenant
         * @description Creates or changes a tenant. Its brand applies to every message written from now on.
         *
         *     Needs a key with `admin`.
         */
        put: operations["put_tenant"];
        post?: never;
        /**
         * Delete tenant
         * @description Removes its events, messages and settings, and ends its tokens and links. Users stay.
         *
         *     It answers when all is gone, which for a large tenant takes a while. It cannot be undone.
         *
         *     Needs a key with `admin`.
         */
        delete: operations["delete_tenant"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/content": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Save brand, layouts and types
         * @description Creates or replaces all that it is given, or nothing if any is refused. Others are kept.
         *
         *     Needs a key with `admin`.
         */
        put: operations["put_content"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user_id}/digests": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List user digests
         * @description The digests that still wait for this user.
         *
         *     Needs a key with `read`.
         */
        get: operations["list_user_digests"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user_id}/digests/{key}/send": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Send digest now
         * @description Sends a waiting digest without waiting for 08:00. Later events join the next period.
         *
         *     Needs a key with `admin`.
         */
        post: operations["send_digest_now"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/digests": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List digests
         * @description Everyone's waiting digests, soonest first.
         *
         *     Needs a key with `read`.
         */
        get: operations["list_digests"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/digest-period": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get digest period
         * @description The period that an event at this time falls in. Its key carries the date of its end.
         *
         *     Needs a key with `read`.
         */
        get: operations["get_digest_period"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/deliveries": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List deliveries
         * @description Newest first.
         *
         *     Needs a key with `read`.
         */
        get: operations["list_deliveries"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/deliveries/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Send test email
         * @description Sends a user a test, by email or on `channel`, whatever their preferences are.
         *
         *     Needs a key with `admin`.
         */
        post: operations["send_test_email"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/deliveries/retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Retry deliveries
         * @description Retries every failed delivery that matches, at a safe rate, bar suppressed addresses.
         *
         *     Needs a key with `admin`.
         */
        post: operations["retry_deliveries"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/deliveries/{delivery_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get delivery
         * @description One message, with its attempts and the reason for its status.
         *
         *     Needs a key with `read`.
         */
        get: operations["get_delivery"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/deliveries/{delivery_id}/retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Retry delivery
         * @description Five more attempts for a failed delivery, with the same row, key and content.
         *
         *     Needs a key with `admin`.
         */
        post: operations["retry_delivery"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/providers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List providers
         * @description Whether each provider is held or has asked for a pause.
         *
         *     Needs a key with `read`.
         */
        get: operations["list_providers"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/channels": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List channels
         * @description The channels that are set up. The inbox and toasts need no setting, and are not listed.
         *
         *     Needs a key with `read`.
         */
        get: operations["list_channels"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/suppressions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List suppressions
         * @description One channel's, in the order of their addresses.
         *
         *     Needs a key with `read`.
         */
        get: operations["list_suppressions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/suppressions/{address}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Suppress address
         * @description Stops all of a channel's messages to an address, including what is waiting to go.
         *
         *     Needs a key with `admin`.
         */
        put: operations["suppress_address"];
        post?: never;
        /**
         * Lift suppression
         * @description Later messages go again. What was skipped meanwhile stays skipped.
         *
         *     Needs a key with `admin`.
         */
        delete: operations["lift_suppression"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/channels/{name}/callback": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Receive callback
         * @description For a channel's provider to call, with signed reports and button presses.
         *
         *     A repeat changes nothing. A channel may give another answer, where its provider needs one.
         */
        post: operations["receive_callback"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhooks/resend": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Receive Resend's event
         * @description For Resend to call. An event or an email that Tocsin does not know is answered 200 too.
         */
        post: operations["receive_resend_event"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/hosts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List hosts
         * @description The laptops that enrolled or were read from Fleet, in the order of their ids.
         *
         *     Needs a key with `read`.
         */
        get: operations["list_hosts"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/hosts/owners": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Import owners
         * @description Sets owners from a table of serials or host names, each with a user's id or address.
         *
         *     An empty owner clears it. Rows that are bad or ambiguous are listed, and the others applied.
         *
         *     Needs a key with `send` and `read`.
         */
        post: operations["import_owners"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/hosts/{host_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get host
         * @description One enrolled laptop.
         *
         *     Needs a key with `read`.
         */
        get: operations["get_host"];
        put?: never;
        post?: never;
        /**
         * Delete host
         * @description Deletes its toasts too. One that can still enrol, or is in Fleet, comes back anew.
         *
         *     Needs a key with `send`.
         */
        delete: operations["delete_host"];
        options?: never;
        head?: never;
        /**
         * Change host
         * @description Changes only the fields that it is given.
         *
         *     Needs a key with `send`.
         */
        patch: operations["change_host"];
        trace?: never;
    };
    "/v1/hosts/{host_id}/conflict": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Settle host conflict
         * @description Says that the machine which is this host now has the right owner. It may show toasts.
         *
         *     Needs a key with `send`.
         */
        delete: operations["settle_host_conflict"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/hosts/{host_id}/activities": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List host activities
         * @description What its toasts did, in their kinds' words. Newest first.
         *
         *     Needs a key with `read`.
         */
        get: operations["list_host_activities"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/fleet/sync": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Sync fleet
         * @description Reads Fleet's hosts and their people now, and answers when it has.
         *
         *     Needs a key with `admin`.
         */
        post: operations["sync_fleet"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/fleet/failing-policies": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Take failing policy
         * @description For Fleet's failing-policies webhook: a `policy` toast, once for each host and policy.
         */
        post: operations["take_failing_policy"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/hosts/{host_id}/notifications": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List toasts
         * @description Newest first.
         *
         *     Needs a key with `read`.
         */
        get: operations["list_toasts"];
        put?: never;
        /**
         * Post toast
         * @description Once this has answered, the toast is shown even if Temporal is down now.
         *
         *     Needs a key with `send`.
         */
        post: operations["post_toast"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/end-user-notifications": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List toasts across hosts
         * @description Those of every host, newest first.
         *
         *     Needs a key with `read`.
         */
        get: operations["list_all_toasts"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/end-user-notifications/{uuid}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get toast
         * @description Its status, and how its latest script ended.
         *
         *     Needs a key with `read`.
         */
        get: operations["get_toast"];
        put?: never;
        post?: never;
        /**
         * Cancel toast
         * @description It is not shown again, an open window says that it is gone, and its kind does no more.
         *
         *     Needs a key with `send`.
         */
        delete: operations["cancel_toast"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/end-user-notifications/{uuid}/redispatch": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Redispatch toast
         * @description Shows it again under the same uuid. One that failed, expired or was acted on starts anew.
         *
         *     Needs a key with `send`.
         */
        post: operations["redispatch_toast"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/end-user-notifications/{uuid}/items/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Set item status
         * @description Sets the status beside an item. An open toast shows it within five seconds.
         *
         *     Needs a key with `send`.
         */
        put: operations["set_item_status"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/keys": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List keys
         * @description Keys without their secrets, which are not kept.
         *
         *     Needs a key with `admin`.
         */
        get: operations["list_keys"];
        put?: never;
        /**
         * Create key
         * @description The answer holds the key itself, which is not shown again.
         *
         *     Needs a key with `admin`.
         */
        post: operations["create_key"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/keys/{key_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Revoke key
         * @description The key stops working at once.
         *
         *     Needs a key with `admin`.
         */
        delete: operations["revoke_key"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/signing-secret": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get signing secret
         * @description Verify access checks with it, using any Standard Webhooks library.
         *
         *     Needs a key with `admin`.
         */
        get: operations["get_signing_secret"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/audit-log": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List audit log
         * @description Each change made in the console or with an admin route. Newest first.
         *
         *     Needs a key with `admin`.
         */
        get: operations["list_audit_log"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhooks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List webhooks
         * @description Every endpoint, without its secret.
         *
         *     Needs a key with `admin`.
         */
        get: operations["list_webhooks"];
        put?: never;
        /**
         * Create webhook
         * @description The answer holds the endpoint's secret, which is not shown again.
         *
         *     Needs a key with `admin`.
         */
        post: operations["create_webhook"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhooks/messages": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List webhook messages
         * @description The log, newest first, with each attempt.
         *
         *     Needs a key with `admin`.
         */
        get: operations["list_webhook_messages"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhooks/messages/{message_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get webhook message
         * @description One message, with each attempt.
         *
         *     Needs a key with `admin`.
         */
        get: operations["get_webhook_message"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhooks/messages/{message_id}/resend": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Resend webhook message
         * @description Sends it again now, with the same id and body, whatever its status.
         *
         *     Needs a key with `admin`.
         */
        post: operations["resend_webhook_message"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhooks/{endpoint_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get webhook
         * @description One endpoint, without its secret.
         *
         *     Needs a key with `admin`.
         */
        get: operations["get_webhook"];
        put?: never;
        post?: never;
        /**
         * Delete webhook
         * @description Its log goes with it, and nothing more is sent.
         *
         *     Needs a key with `admin`.
         */
        delete: operations["delete_webhook"];
        options?: never;
        head?: never;
        /**
         * Change webhook
         * @description Messages that still wait go to the new URL, signed with the new secret.
         *
         *     Needs a key with `admin`.
         */
        patch: operations["change_webhook"];
        trace?: never;
    };
    "/v1/webhooks/{endpoint_id}/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Send test webhook
         * @description Sends a `webhook.test` event to this endpoint alone.
         *
         *     Needs a key with `admin`.
         */
        post: operations["send_test_webhook"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user_id}/push-subscriptions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List push subscriptions
         * @description Newest first. Their endpoints and keys are never shown.
         *
         *     Needs a key with `read`, or the user's token.
         */
        get: operations["list_push_subscriptions"];
        put?: never;
        /**
         * Add push subscription
         * @description A repeat adds nothing. One that another user had is taken from them.
         *
         *     A user has 20 at most, and one more takes the place of the one that was added longest ago.
         *
         *     Needs a key with `send`, or the user's token.
         */
        post: operations["add_push_subscription"];
        /**
         * Remove push subscriptions
         * @description All of this user's, as when they sign out everywhere.
         *
         *     Needs a key with `send`, or the user's token.
         */
        delete: operations["remove_push_subscriptions"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{user_id}/push-subscriptions/{subscription_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Remove push subscription
         * @description What waits for it is skipped. One that is gone already is no error.
         *
         *     Needs a key with `send`, or the user's token.
         */
        delete: operations["remove_push_subscription"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** Accepted */
        Accepted: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Workflow Url
             * @description Its run in Temporal's UI.
             * @example https://temporal.example.org/…
             */
            workflow_url: string;
            /**
             * Warnings
             * @description What may be a slip, such as a topic with no subscribers.
             * @example []
             */
            warnings: string[];
        };
        /** Acknowledge */
        Acknowledge: {
            /**
             * Within
             * @description The deadline, for an event that gives none.
             */
            within?: string | null;
            /**
             * Remind Every
             * @description Repeats every step but the inbox for those who have not answered.
             */
            remind_every?: string | null;
        };
        /** Action */
        Action: {
            /**
             * Id
             * @description What an answer names.
             * @example acknowledge
             */
            id: string;
            /**
             * Label
             * @description The button's text.
             * @example Got it
             */
            label: string;
            /**
             * Style
             * @default primary
             * @enum {string}
             */
            style?: "primary" | "secondary";
        };
        /** Activity */
        Activity: {
            /** Id */
            id: number;
            /**
             * Created At
             * Format: date-time
             * @description When it was made.
             */
            created_at: string;
            /**
             * Kind
             * @description The kind of toast.
             * @example message
             */
            kind: string;
            /**
             * Notification Uuid
             * Format: uuid
             * @description The toast's uuid.
             */
            notification_uuid: string;
            /**
             * Execution Id
             * @description One attempt to show a toast.
             * @example 019b76da-b3f0-7d21-8a6e-04c9f17be352
             */
            execution_id: string | null;
            /**
             * Text
             * @description What happened, in words.
             * @example The toast was displayed.
             */
            text: string;
        };
        /**
         * Actor
         * @description The user who caused an event, as their profile now stands.
         */
        Actor: {
            /**
             * Name
             * @description What messages call them.
             * @example Bo
             */
            name: string | null;
            /**
             * Avatar Url
             * @description Their picture, on https.
             * @example https://example.org/bo.png
             */
            avatar_url: string | null;
        };
        /** Answer */
        Answer: {
            /**
             * Action
             * @description The id of the answer.
             * @example acknowledge
             */
            action: string;
            /**
             * Notification Id
             * @description The event that the user saw. It must be the one that the item shows.
             * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
             */
            notification_id?: string | null;
        };
        /** AttachedFile */
        AttachedFile: {
            /**
             * Filename
             * @description The file's name, with no folder.
             * @example invoice.pdf
             */
            filename: string;
            /**
             * Content Type
             * @description The file's media type.
             * @example application/pdf
             */
            content_type: string;
            /**
             * Size
             * @description In bytes.
             * @example 48213
             */
            size: number;
        };
        /** AuditEntry */
        AuditEntry: {
            /** Id */
            id: number;
            /**
             * At
             * Format: date-time
             * @description When it happened.
             */
            at: string;
            /**
             * Key Id
             * @description Null for `tocsin keys` run on the database itself.
             */
            key_id: string | null;
            /**
             * Key Name
             * @description The name of the key that did it.
             * @example ops
             */
            key_name: string | null;
            /**
             * Via
             * @enum {string}
             */
            via: "api" | "console" | "cli";
            /**
             * Action
             * @description What kind of change it was.
             * @example policy.changed
             */
            action: string;
            /**
             * Summary
             * @description The change in words.
             * @example Changed the policy of comment (enabled: no)
             */
            summary: string;
        };
        /** BadRow */
        BadRow: {
            /**
             * Line
             * @description Its line in the file.
             * @example 17
             */
            line: number;
            /**
             * Field
             * @description The column at fault.
             * @example time_zone
             */
            field: string | null;
            /**
             * Detail
             * @description What is wrong.
             * @example there is no zone 'Mars/Olympus'
             */
            detail: string;
        };
        /**
         * BrandFields
         * @description A field that is left out keeps its value, and null returns it to its default.
         * @example {
         *       "color": "#0b7a5c",
         *       "name": "Example Forum"
         *     }
         */
        BrandFields: {
            /**
             * Name
             * @description By default, `TOCSIN_BRAND`.
             * @example Example Forum
             */
            name?: string | null;
            /**
             * Logo Url
             * @description A PNG or JPEG, shown 32 pixels high.
             */
            logo_url?: string | null;
            /**
             * Color
             * @description Of buttons and links.
             * @example #0b7a5c
             */
            color?: string | null;
            /**
             * Footer
             * @description Plain text under every email, or such texts by language.
             */
            footer?: string | {
                [key: string]: string;
            } | null;
            /**
             * From
             * @description By default, `TOCSIN_EMAIL_FROM`.
             */
            from?: string | null;
            /**
             * Reply To
             * @description Where replies go, unless the event says otherwise.
             */
            reply_to?: string | null;
        };
        /**
         * BrandOut
         * @description As it is in effect: a field that was never set has its default.
         */
        BrandOut: {
            /**
             * Name
             * @description It heads each email, or is the logo's text.
             * @example Example Forum
             */
            name: string;
            /**
             * Logo Url
             * @description A PNG or JPEG, shown 32 pixels high.
             */
            logo_url: string | null;
            /**
             * Color
             * @description Of buttons and links.
             * @example #0b7a5c
             */
            color: string;
            /**
             * Footer
             * @description Plain text under every email, or such texts by language.
             */
            footer: string | {
                [key: string]: string;
            } | null;
            /**
             * From
             * @description The sender of every email.
             */
            from: string | null;
            /**
             * Reply To
             * @description Where replies go, unless the event says otherwise.
             */
            reply_to: string | null;
        };
        /** Button */
        Button: {
            /**
             * Id
             * @description What an answer names.
             * @example acknowledge
             */
            id: string;
            /**
             * Label
             * @description The button's text.
             * @example Got it
             */
            label: string;
            /**
             * Style
             * @enum {string}
             */
            style: "primary" | "secondary";
            /**
             * Url
             * @description Where it leads, if it is a link. A link is no answer.
             */
            url?: string | null;
        };
        /** CallbackOut */
        CallbackOut: {
            /**
             * Received
             * @default true
             */
            received?: boolean;
            /**
             * Results
             * @description What came of each report and answer, in order.
             */
            results: components["schemas"]["Taken"][];
        };
        /** ChangedField */
        ChangedField: {
            /**
             * Field
             * @description A field of the profile, or a channel's name.
             * @example time_zone
             */
            field: string;
            /**
             * Changed
             * @description Users for whom it changes.
             * @example 12
             */
            changed: number;
            /**
             * Cleared
             * @description Those of them whose value an empty cell removes.
             * @example 2
             */
            cleared: number;
        };
        /** ChangedValue */
        ChangedValue: {
            /**
             * Line
             * @description Its line in the file.
             * @example 17
             */
            line: number;
            /**
             * Id
             * @description The user's id.
             * @example ada
             */
            id: string;
            /**
             * Field
             * @description A field of the profile, or a channel's name.
             * @example time_zone
             */
            field: string;
            /**
             * Before
             * @description What is stored.
             * @example Europe/Warsaw
             */
            before: string | null;
            /**
             * After
             * @description What the file makes of it.
             * @example Asia/Tokyo
             */
            after: string | null;
        };
        /** ChannelOut */
        ChannelOut: {
            /**
             * Name
             * @description As routes, preferences and records name it.
             * @example email
             */
            name: string;
            /**
             * Label
             * @description What people see it called.
             * @example Email
             */
            label: string;
        };
        /**
         * Choice
         * @description A field that is left out keeps its value, and null returns it to the default.
         *
         *     Every other channel that is set up takes a boolean by its name, as `toast` does.
         */
        Choice: {
            /**
             * @description How they are emailed about this type.
             * @example daily
             */
            email_mode?: components["schemas"]["EmailMode"] | null;
            /**
             * Inbox
             * @description Whether it goes to the inbox.
             * @example true
             */
            inbox?: boolean | null;
            /**
             * Toast
             * @description Whether it is shown on their laptop.
             * @example true
             */
            toast?: boolean | null;
        } & {
            [key: string]: unknown;
        };
        /** Column */
        Column: {
            /**
             * Heading
             * @description As the file has it.
             * @example Email Address [Required]
             */
            heading: string;
            /**
             * Field
             * @description What it was read as, or null if it was ignored.
             * @example email
             */
            field: string | null;
            /**
             * Note
             * @description Why it was ignored, or how to have it read.
             */
            note?: string | null;
        };
        /** Config */
        Config: {
            notifications: components["schemas"]["Pending"];
            /** Script Execution Timeout */
            script_execution_timeout: number;
        };
        /** ContentChanges */
        ContentChanges: {
            /**
             * Brand
             * @description Null if none was given.
             */
            brand: ("created" | "changed" | "unchanged") | null;
            /**
             * Layouts
             * @description By key.
             * @example {
             *       "plain": "created"
             *     }
             */
            layouts: {
                [key: string]: "created" | "changed" | "unchanged";
            };
            /**
             * Types
             * @description By key. A changed policy counts.
             * @example {
             *       "comment": "unchanged"
             *     }
             */
            types: {
                [key: string]: "created" | "changed" | "unchanged";
            };
        };
        /**
         * ContentIn
         * @example {
         *       "layouts": {
         *         "plain": {
         *           "html": "{{ content }}<hr>{{ footer }}"
         *         }
         *       },
         *       "types": {
         *         "news": {
         *           "layout": "plain",
         *           "templates": {
         *             "en": {
         *               "title": "News"
         *             }
         *           }
         *         }
         *       }
         *     }
         */
        ContentIn: {
            /** @description The whole brand: here a field that is left out returns to its default. Without it, the brand is kept. */
            brand?: components["schemas"]["BrandFields"] | null;
            /**
             * Layouts
             * @description By key. They are saved before the types, which may name them.
             * @default {}
             */
            layouts?: {
                [key: string]: components["schemas"]["LayoutFields"];
            };
            /**
             * Types
             * @description By key.
             * @default {}
             */
            types?: {
                [key: string]: components["schemas"]["TypeIn"];
            };
        };
        /**
         * Cost
         * @description On a channel whose provider bills for each message. Reminders are not counted.
         */
        Cost: {
            /**
             * Channel
             * @description The channel's name.
             * @example sms
             */
            channel: string;
            /**
             * Messages
             * @description How many would go, if nobody reacted first.
             */
            messages: number;
            /**
             * Units
             * @description What they would cost.
             */
            units: number;
            /**
             * Unit
             * @description What the provider bills by.
             * @example segment
             */
            unit: string;
            /**
             * Left Today
             * @description Of the channel's daily cap, if it has one.
             */
            left_today: number | null;
        };
        /** Coverage */
        Coverage: {
            /** Items */
            items: components["schemas"]["Person"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
            /**
             * @description Of everyone, whatever `status` asks for. Only the first page has them.
             * @example {
             *       "acted": 112,
             *       "seen": 31,
             *       "emailed": 9,
             *       "sent": 0,
             *       "not_reached": 1
             *     }
             */
            totals: components["schemas"]["Totals"] | null;
            /**
             * Answers
             * @description How many gave each answer, or were `resolved`. On the first page only.
             * @example {
             *       "resolved": 8,
             *       "restarted": 104
             *     }
             */
            answers: {
                [key: string]: number;
            } | null;
            /**
             * Snoozed
             * @description How many have a snooze under way. On the first page only.
             * @example 12
             */
            snoozed: number | null;
            /**
             * Routing
             * @description Some recipients are not counted or listed yet.
             */
            routing: boolean;
            /**
             * Deadline
             * @description When reminders to answer stop.
             */
            deadline: string | null;
            /**
             * Withdrawn At
             * @description When it was withdrawn.
             */
            withdrawn_at: string | null;
        };
        /** CreatedEndpoint */
        CreatedEndpoint: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Url
             * @description Null if it cannot be decrypted.
             * @example https://example.org/hooks/tocsin
             */
            url: string | null;
            /**
             * Header Names
             * @description Of its own headers.
             * @example [
             *       "Authorization"
             *     ]
             */
            header_names: string[];
            /**
             * Events
             * @description Types, families such as `email.*`, or `*` for all.
             * @example [
             *       "acted",
             *       "email.*"
             *     ]
             */
            events: string[];
            /**
             * Description
             * @description A note for operators.
             * @example Help desk
             */
            description: string;
            /**
             * Enabled
             * @description Nothing is sent while it is off.
             * @example true
             */
            enabled: boolean;
            /**
             * Gone At
             * @description When an answer of 410 disabled it.
             */
            gone_at: string | null;
            /**
             * Error
             * @description Why nothing can be sent to it, and what to do.
             */
            error: string | null;
            /**
             * Created At
             * Format: date-time
             * @description When it was made.
             */
            created_at: string;
            /**
             * Secret
             * @description Shown this once.
             * @example whsec_…
             */
            secret: string;
        };
        /** CreatedKey */
        CreatedKey: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Name
             * @description What the key is for.
             * @example forum
             */
            name: string;
            /**
             * Scopes
             * @description What the key may do.
             * @example [
             *       "send",
             *       "read"
             *     ]
             */
            scopes: string[];
            /**
             * Key
             * @description Shown this once: only its hash is kept.
             * @example tk_…
             */
            key: string;
        };
        /** Decision */
        Decision: {
            /**
             * At
             * Format: date-time
             * @description When it happened.
             */
            at: string;
            /**
             * User
             * @description The user's id.
             * @example 42
             */
            user: string | null;
            /**
             * Channel
             * @description Null where it concerns every channel.
             * @example email
             */
            channel: string | null;
            /**
             * Event
             * @description What happened.
             * @example skipped
             */
            event: string;
            /**
             * Reason
             * @description Why, as a word that programs can rely on.
             * @example already_read
             */
            reason: string | null;
            /**
             * Explanation
             * @description The reason in plain words.
             * @example they had already read it
             */
            explanation: string | null;
            /**
             * Detail
             * @description More about it, such as a provider's error.
             */
            detail: string | null;
        };
        /** DeliveryOut */
        DeliveryOut: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Key
             * @description There is one delivery for each key.
             * @example daily:42:2026-10-04
             */
            key: string;
            /**
             * User
             * @description The user's id.
             * @example 42
             */
            user: string;
            /**
             * Notification Id
             * @description The event's id.
             * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
             */
            notification_id: string | null;
            /**
             * Tenant
             * @description The id of the tenant that it belongs to, if any.
             */
            tenant: string | null;
            /**
             * Channel
             * @description The channel's name.
             * @example email
             */
            channel: string;
            /**
             * Mode
             * @description immediate, daily, weekly or test
             * @example daily
             */
            mode: string;
            status: components["schemas"]["Status"];
            /**
             * Attempts
             * @description How many have been made.
             * @example 0
             */
            attempts: number;
            /**
             * Next Attempt At
             * @description When it is tried next.
             */
            next_attempt_at: string | null;
            /**
             * Resume Until
             * @description A failed delivery goes on being tried by itself until then.
             */
            resume_until: string | null;
            /**
             * Reason
             * @description Why, as a word that programs can rely on.
             */
            reason: string | null;
            /**
             * Error
             * @description The latest failure.
             */
            error: string | null;
            /**
             * Provider
             * @description The name of the provider that it goes through.
             * @example primary
             */
            provider: string;
            /**
             * Provider Id
             * @description The provider's own id for the message.
             */
            provider_id: string | null;
            /**
             * Created At
             * Format: date-time
             * @description When it was made.
             */
            created_at: string;
            /**
             * Sent At
             * @description When the provider accepted it.
             */
            sent_at: string | null;
            /**
             * Bounced At
             * @description When it came back.
             */
            bounced_at: string | null;
        };
        /** DryRun */
        DryRun: {
            /**
             * Recipients
             * @description Everyone whom it is addressed to.
             * @default 0
             * @example 120
             */
            recipients?: number;
            /**
             * Reached
             * @description Those who would get it on at least one channel.
             * @default 0
             * @example 118
             */
            reached?: number;
            /**
             * Complete
             * @description False if it stopped at 100,000 people.
             * @default true
             */
            complete?: boolean;
            /**
             * Starts At
             * Format: date-time
             * @description When it would start to go out.
             */
            starts_at: string;
            /**
             * Warnings
             * @description What may be a slip, such as a topic with no subscribers.
             * @default []
             * @example []
             */
            warnings?: string[];
            /**
             * Decisions
             * @description Empty unless the key has the read scope too.
             * @default []
             */
            decisions?: components["schemas"]["Prospect"][];
            /**
             * Costs
             * @description The same. One for each channel that bills.
             * @default []
             */
            costs?: components["schemas"]["Cost"][];
        };
        /**
         * EmailMode
         * @enum {string}
         */
        EmailMode: "none" | "immediate" | "daily" | "weekly";
        /** EndpointChange */
        EndpointChange: {
            /**
             * Url
             * @description Where the calls go.
             * @example https://example.org/hooks/tocsin
             */
            url?: string | null;
            /**
             * Events
             * @description Types, families such as `email.*`, or `*` for all.
             * @example [
             *       "acted",
             *       "email.*"
             *     ]
             */
            events?: string[] | null;
            /**
             * Description
             * @description A note for operators.
             * @example Help desk
             */
            description?: string | null;
            /**
             * Enabled
             * @description Nothing is sent while it is off.
             * @example true
             */
            enabled?: boolean | null;
            /** Secret */
            secret?: string | null;
            /**
             * Headers
             * @description In place of all that it has. `{}` is none.
             */
            headers?: {
                [key: string]: string;
            } | null;
        };
        /** EndpointOut */
        EndpointOut: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Url
             * @description Null if it cannot be decrypted.
             * @example https://example.org/hooks/tocsin
             */
            url: string | null;
            /**
             * Header Names
             * @description Of its own headers.
             * @example [
             *       "Authorization"
             *     ]
             */
            header_names: string[];
            /**
             * Events
             * @description Types, families such as `email.*`, or `*` for all.
             * @example [
             *       "acted",
             *       "email.*"
             *     ]
             */
            events: string[];
            /**
             * Description
             * @description A note for operators.
             * @example Help desk
             */
            description: string;
            /**
             * Enabled
             * @description Nothing is sent while it is off.
             * @example true
             */
            enabled: boolean;
            /**
             * Gone At
             * @description When an answer of 410 disabled it.
             */
            gone_at: string | null;
            /**
             * Error
             * @description Why nothing can be sent to it, and what to do.
             */
            error: string | null;
            /**
             * Created At
             * Format: date-time
             * @description When it was made.
             */
            created_at: string;
        };
        /** Enrolled */
        Enrolled: {
            /**
             * Orbit Node Key
             * @description What enrolment gave this host.
             * @example NODE_KEY
             */
            orbit_node_key: string;
        };
        /** Erased */
        Erased: {
            /**
             * Rows
             * @description Removed or changed, by table. Empty if none were.
             * @example {
             *       "users": 1,
             *       "receipts": 12
             *     }
             */
            rows: {
                [key: string]: number;
            };
        };
        /**
         * EventState
         * @enum {string}
         */
        EventState: "scheduled" | "routing" | "routed" | "withdrawn";
        /** EventSummary */
        EventSummary: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Workflow Url
             * @description Its run in Temporal's UI.
             * @example https://temporal.example.org/…
             */
            workflow_url: string;
            /**
             * Type
             * @description The type's key.
             * @example comment
             */
            type: string;
            /**
             * Tenant
             * @description The id of the tenant that it belongs to, if any.
             */
            tenant: string | null;
            /**
             * Data
             * @description The templates' variables, up to 64 KiB.
             * @example {
             *       "who": "Bo",
             *       "text": "Looks good."
             *     }
             */
            data: {
                [key: string]: unknown;
            };
            /**
             * Url
             * @description Where the message leads.
             * @example https://example.org/posts/1
             */
            url: string | null;
            /**
             * Actor
             * @description The user who caused it, and so does not get it.
             * @example 7
             */
            actor: string | null;
            /**
             * Topic
             * @description The first of `topics`.
             */
            topic: string | null;
            /**
             * Topics
             * @description Up to 20, the narrowest first. Their watchers get the event, unless they have muted one of them.
             */
            topics: string[];
            /**
             * Group
             * @description Events with one key fold into one item.
             */
            group: string | null;
            /**
             * Created At
             * Format: date-time
             * @description When it was made.
             */
            created_at: string;
            /**
             * Send At
             * Format: date-time
             * @description When it starts to go out.
             */
            send_at: string;
            /**
             * Deadline
             * @description When reminders to answer stop.
             */
            deadline: string | null;
            /**
             * Expires At
             * @description When to stop trying to deliver it.
             */
            expires_at: string | null;
            /**
             * Transactional
             * @description If so, its data, URL, headers and files are blank.
             */
            transactional: boolean;
            /**
             * Withdrawn At
             * @description When it was withdrawn.
             */
            withdrawn_at: string | null;
            /** @description How far it is along its route. A `routed` event's messages may still wait. */
            state: components["schemas"]["EventState"];
        };
        /** FailingHost */
        FailingHost: {
            /**
             * Id
             * @description Fleet's id of the host.
             */
            id: number;
        };
        /**
         * FailingPolicy
         * @description Fleet sends more, which is ignored.
         */
        FailingPolicy: {
            policy: components["schemas"]["FleetPolicy"];
            /**
             * Hosts
             * @description Those that newly fail it.
             */
            hosts: components["schemas"]["FailingHost"][];
        };
        /**
         * FleetPolicy
         * @description No text is refused, since Fleet would only send it again.
         */
        FleetPolicy: {
            /**
             * Id
             * @description Fleet's id of the policy.
             */
            id: number;
            /**
             * Name
             * @description What messages call them.
             * @example FileVault is on
             */
            name: string;
            /**
             * Resolution
             * @description How to mend it.
             */
            resolution?: string | null;
        };
        /** FleetSynced */
        FleetSynced: {
            /**
             * Hosts
             * @description How many of Tocsin's hosts are Fleet's now.
             */
            hosts: number;
            /**
             * Added
             * @description Hosts that are new to Tocsin.
             */
            added: number;
            /**
             * Removed
             * @description Hosts that Fleet no longer has.
             */
            removed: number;
            /**
             * Without Owner
             * @description Fleet's hosts that belong to no user.
             */
            without_owner: number;
            /**
             * Users Created
             * @description Owners for whom there was no user yet.
             */
            users_created: number;
        };
        /**
         * GeneralChoice
         * @description Null has a tenant follow the general switch again, and returns that one to on.
         */
        GeneralChoice: {
            /**
             * Optional Email
             * @description Off stops all email but that of mandatory, locked and transactional types.
             * @example true
             */
            optional_email: boolean | null;
        };
        /** GuestOut */
        GuestOut: {
            /**
             * Id
             * @description It serves as a user's id, for this one event.
             * @example guest:019b76daa8007c3e9f415d2c8e0b7a16
             */
            id: string;
            /**
             * Notification Id
             * @description Null for whom a type's test was sent to.
             * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
             */
            notification_id: string | null;
            /**
             * Email
             * @description The address that the event named.
             * @example ada@example.org
             */
            email: string;
            /**
             * Name
             * @description What messages call them.
             * @example Ada
             */
            name: string | null;
        };
        /** Health */
        Health: {
            /**
             * Status
             * @default ok
             */
            status?: string;
        };
        /**
         * HostAsSent
         * @description For a key without `read`. What it did not send is null, empty, or 1970-01-01.
         */
        HostAsSent: {
            /** Id */
            id: number | null;
            /** Source */
            source: string | null;
            /** Fleet Id */
            fleet_id: number | null;
            /**
             * Hardware Uuid
             * @description As the agent reports it.
             * @example 5A1F0C7E-2B44-4D0A-9E63-7C1D8B2F4A90
             */
            hardware_uuid: string | null;
            /** Hardware Serial */
            hardware_serial: string | null;
            /**
             * Hostname
             * @description As the agent reports it.
             * @example ada-laptop
             */
            hostname: string | null;
            /**
             * Platform
             * @description As the agent reports it.
             * @example darwin
             */
            platform: string | null;
            /**
             * Owner
             * @description The user whose toasts it shows.
             * @example 42
             */
            owner: string | null;
            /** Owner By Hand */
            owner_by_hand: boolean | null;
            /** Agent */
            agent: string | null;
            /** Conflict */
            conflict: string | null;
            /** No Toasts Reason */
            no_toasts_reason: string | null;
            /**
             * Scripts Enabled
             * @description Whether the host's agent runs scripts.
             * @example true
             */
            scripts_enabled: boolean | null;
            /**
             * Seen At
             * Format: date-time
             * @default 1970-01-01T00:00:00Z
             */
            seen_at: string;
        };
        /** HostChange */
        HostChange: {
            /**
             * Owner
             * @description The user whose toasts it shows.
             * @example 42
             */
            owner?: (string | number) | null;
            /**
             * Scripts Enabled
             * @description Toasts are shown either way.
             * @example true
             */
            scripts_enabled?: boolean;
        };
        /** HostOut */
        HostOut: {
            /** Id */
            id: number;
            /**
             * Source
             * @description `fleet` if it was read from a Fleet server, else `enrolled`.
             * @example enrolled
             */
            source: string;
            /**
             * Fleet Id
             * @description Its id in that Fleet server.
             */
            fleet_id: number | null;
            /**
             * Hardware Uuid
             * @description As the agent reports it.
             * @example 5A1F0C7E-2B44-4D0A-9E63-7C1D8B2F4A90
             */
            hardware_uuid: string;
            /**
             * Hardware Serial
             * @description Empty if the agent could not read one.
             * @example C02XK1ABJG5H
             */
            hardware_serial: string;
            /**
             * Hostname
             * @description As the agent reports it.
             * @example ada-laptop
             */
            hostname: string;
            /**
             * Platform
             * @description As the agent reports it.
             * @example darwin
             */
            platform: string;
            /**
             * Owner
             * @description The user whose toasts it shows.
             * @example 42
             */
            owner: string | null;
            /**
             * Owner By Hand
             * @description Whether an operator set or cleared the owner.
             */
            owner_by_hand: boolean;
            /**
             * Agent
             * @description `tocsin-agent` or `orbit`. Null until it is known.
             */
            agent: string | null;
            /**
             * Conflict
             * @description `duplicate`, `copied` or `contested`, if another machine was taken for it.
             */
            conflict: string | null;
            /**
             * No Toasts Reason
             * @description Why it shows no toasts: `not_a_mac`, `scripts_disabled` or `host_contested`.
             */
            no_toasts_reason: string | null;
            /**
             * Scripts Enabled
             * @description Whether the host's agent runs scripts.
             * @example true
             */
            scripts_enabled: boolean;
            /**
             * Seen At
             * Format: date-time
             * @description Its last poll, or the last sync that found it online.
             */
            seen_at: string;
        };
        /** ImportChanges */
        ImportChanges: {
            /**
             * Changed
             * @description Users of whom the file changes something.
             * @example 12
             */
            changed: number;
            /**
             * Unchanged
             * @description Users who are already as the file has them.
             * @example 38
             */
            unchanged: number;
            /**
             * Fields
             * @description How often each field changes.
             */
            fields: components["schemas"]["ChangedField"][];
            /**
             * First Changed
             * @description The first 20 values that change.
             */
            first_changed: components["schemas"]["ChangedValue"][];
            /**
             * First New
             * @description The first 20 new users.
             */
            first_new: components["schemas"]["NewUser"][];
        };
        /** Imported */
        Imported: {
            /**
             * Imported
             * @description Rows that were applied.
             * @example 1200
             */
            imported: number;
            /**
             * Created
             * @description Users who are new.
             * @example 1150
             */
            created: number;
            /**
             * Updated
             * @description Users who were there before, whether changed or not.
             * @example 50
             */
            updated: number;
            /**
             * Failed
             * @description Rows that were left out.
             */
            failed: number;
            /**
             * Errors
             * @description The first 100 rows that failed.
             */
            errors: components["schemas"]["BadRow"][];
            /**
             * Ignored Columns
             * @description Columns that Tocsin has no field for.
             * @example [
             *       "department"
             *     ]
             */
            ignored_columns: string[];
            /**
             * Columns
             * @description How each heading was read.
             */
            columns: components["schemas"]["Column"][];
            /**
             * Keyed By
             * @description What says whom a row is for.
             * @enum {string}
             */
            keyed_by: "id" | "email";
            /**
             * Notes
             * @description Sentences on how the file as a whole was read.
             */
            notes: string[];
            /**
             * Dry Run
             * @description If so, nothing was changed.
             */
            dry_run: boolean;
            /** @description In a dry run, for a key with `read`. */
            changes: components["schemas"]["ImportChanges"] | null;
        };
        /** Inbox */
        Inbox: {
            /** Items */
            items: components["schemas"]["InboxItem"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
            /**
             * Unread
             * @description How many items are unread.
             * @example 3
             */
            unread: number;
            /**
             * Language
             * @description A BCP 47 tag.
             * @example en
             */
            language: string;
            /**
             * Time Zone
             * @description The zone in which the user's emails give times.
             * @example Europe/Warsaw
             */
            time_zone: string;
        };
        /** InboxItem */
        InboxItem: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Notification Id
             * Format: uuid
             * @description The event's id.
             * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
             */
            notification_id: string;
            /**
             * Type
             * @description The type's key.
             * @example comment
             */
            type: string;
            /**
             * Tenant
             * @description The id of the tenant that it belongs to, if any.
             */
            tenant: string | null;
            /**
             * Title
             * @description Plain text.
             * @example Bo replied
             */
            title: string;
            /**
             * Body
             * @description Plain text.
             * @example Looks good.
             */
            body: string;
            /**
             * Title Html
             * @description The same as safe HTML, with each value's direction.
             */
            title_html: string;
            /**
             * Body Html
             * @description The same as safe HTML, with its Markdown and links.
             */
            body_html: string;
            /**
             * Language
             * @description Of the template, which need not be the user's.
             * @example en
             */
            language: string;
            /**
             * Direction
             * @description `ltr` or `rtl`.
             * @example ltr
             */
            direction: string;
            /**
             * Url
             * @description Where the message leads.
             * @example https://example.org/posts/1
             */
            url: string | null;
            /**
             * @description Null unless a user with a name or picture caused it.
             * @example {
             *       "name": "Bo",
             *       "avatar_url": "https://example.org/bo.png"
             *     }
             */
            actor: components["schemas"]["Actor"] | null;
            /**
             * Data
             * @description What its type's `public_data` names of the event's.
             * @example {
             *       "thread": 7
             *     }
             */
            data: {
                [key: string]: unknown;
            };
            /** @description The one that its type offers to mute. */
            topic: components["schemas"]["UserTopic"] | null;
            /**
             * Created At
             * Format: date-time
             * @description When it was made.
             */
            created_at: string;
            /**
             * Read At
             * @description When it was read.
             */
            read_at: string | null;
            /**
             * Archived At
             * @description When it was archived.
             */
            archived_at: string | null;
            /**
             * Count
             * @description The events that are folded into it.
             */
            count: number;
            /**
             * Actions
             * @description The buttons that it offers.
             * @example []
             */
            actions: components["schemas"]["Button"][];
            /**
             * Action
             * @description The user's answer.
             */
            action: string | null;
            /**
             * Acted At
             * @description When they answered.
             */
            acted_at: string | null;
            /**
             * Snoozed Until
             * @description When they are asked again, while a snooze is under way.
             */
            snoozed_until: string | null;
            /**
             * Deadline
             * @description When reminders to answer stop.
             */
            deadline: string | null;
            /**
             * Unavailable
             * @description The access check did not answer, so it is blank.
             */
            unavailable: boolean;
        };
        /**
         * InlineRecipient
         * @description Profile fields are saved, as by PUT of the user. Only a transactional type needs no `id`.
         */
        InlineRecipient: {
            /**
             * Id
             * @description Your own id for the user. Without one, they are a guest.
             * @example 42
             */
            id?: (string | number) | null;
            /**
             * Email
             * @description Without one, they get no email.
             * @example ada@example.org
             */
            email?: string | null;
            /**
             * Name
             * @description What messages call them.
             * @example Ada
             */
            name?: string | null;
            /**
             * Language
             * @description A BCP 47 tag.
             * @example en
             */
            language?: string | null;
            /**
             * Time Zone
             * @description An IANA zone, for digests and quiet hours.
             * @example Europe/Warsaw
             */
            time_zone?: string | null;
            /**
             * Data
             * @description It lies over the event's `data`, key by key, for this person only.
             * @example {
             *       "total": 49.5
             *     }
             */
            data?: {
                [key: string]: unknown;
            } | null;
        };
        /** Item */
        Item: {
            /**
             * Name
             * @description What the row is called.
             * @example Firefox
             */
            name: string;
            /** Icon Url */
            icon_url?: string | null;
            /** Status */
            status?: string | null;
            /** Detail */
            detail?: string | null;
        };
        /** ItemChange */
        ItemChange: {
            /**
             * Status
             * @description Shown beside the item.
             * @example installing
             * @example installed
             * @example failed
             */
            status: string;
        };
        /** Key */
        Key: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Name
             * @description What the key is for.
             * @example forum
             */
            name: string;
            /**
             * Prefix
             * @description How the key starts.
             * @example tk_Zm9y
             */
            prefix: string;
            /**
             * Scopes
             * @description What the key may do.
             * @example [
             *       "send",
             *       "read"
             *     ]
             */
            scopes: string[];
            /**
             * Created At
             * Format: date-time
             * @description When it was made.
             */
            created_at: string;
            /**
             * Revoked At
             * @description When it was revoked.
             */
            revoked_at: string | null;
        };
        /**
         * LayoutFields
         * @description One of the two. It must show `{{ content }}` and `{{ footer }}`.
         * @example {
         *       "html": "<h2>{{ brand.name }}</h2>{{ content }}<p>{{ footer }}</p>"
         *     }
         */
        LayoutFields: {
            /**
             * Html
             * @description The HTML around a message, as sandboxed Jinja of up to 100,000 characters.
             */
            html?: string | null;
            /**
             * Mjml
             * @description The same in MJML, in place of `html`.
             */
            mjml?: string | null;
        };
        /**
         * LayoutIn
         * @description One of `html` and `mjml`. It must show `{{ content }}` and `{{ footer }}`.
         * @example {
         *       "html": "<h2>{{ brand.name }}</h2>{{ content }}<p>{{ footer }}</p>"
         *     }
         */
        LayoutIn: {
            /**
             * Html
             * @description The HTML around a message, as sandboxed Jinja of up to 100,000 characters.
             */
            html?: string | null;
            /**
             * Mjml
             * @description The same in MJML, in place of `html`.
             */
            mjml?: string | null;
            /**
             * Key
             * @description If given, the key that it is saved under.
             */
            key?: string | null;
        };
        /** LayoutOut */
        LayoutOut: {
            /**
             * Key
             * @description The layout's key.
             * @example default
             */
            key: string;
            /**
             * Html
             * @description The HTML around a message, as sandboxed Jinja of up to 100,000 characters.
             */
            html: string | null;
            /**
             * Mjml
             * @description The same in MJML, in place of `html`.
             */
            mjml: string | null;
        };
        /**
         * Membership
         * @description A field that is left out keeps its value. With neither, the user watches the topic.
         * @example {
         *       "muted": true
         *     }
         */
        Membership: {
            /**
             * Watching
             * @description Whether the user gets the topic's events.
             */
            watching?: boolean | null;
            /**
             * Muted
             * @description A mute stops every event with this topic, unless its `to` names the user.
             */
            muted?: boolean | null;
        };
        /** MessageOut */
        MessageOut: {
            /**
             * Id
             * Format: uuid
             * @description The `webhook-id` header of every attempt.
             */
            id: string;
            /**
             * Endpoint Id
             * @description Null for a one-off URL.
             */
            endpoint_id: string | null;
            /**
             * Origin
             * @description Where it goes. Null if the URL cannot be decrypted.
             * @example https://example.org
             */
            origin: string | null;
            /**
             * Type
             * @description The type of event.
             * @example webhook.test
             */
            type: string;
            /**
             * Body
             * @description The JSON that is sent.
             * @example {
             *       "type": "webhook.test",
             *       "timestamp": "2027-01-05T09:12:44Z",
             *       "data": {}
             *     }
             */
            body: {
                [key: string]: unknown;
            };
            status: components["schemas"]["MessageStatus"];
            /** Attempts */
            attempts: components["schemas"]["WebhookAttempt"][];
            /**
             * Next Attempt At
             * @description When it is tried next.
             */
            next_attempt_at: string | null;
            /**
             * Created At
             * Format: date-time
             * @description When it was made.
             */
            created_at: string;
        };
        /**
         * MessageStatus
         * @enum {string}
         */
        MessageStatus: "pending" | "delivered" | "failed";
        /** NewAttachment */
        NewAttachment: {
            /**
             * Filename
             * @description The file's name, with no folder.
             * @example invoice.pdf
             */
            filename: string;
            /**
             * Content Type
             * @description By default, what the name's ending stands for.
             * @example application/pdf
             */
            content_type?: string | null;
            /**
             * Content
             * @description In base64.
             * @example JVBERi0=
             */
            content: string;
        };
        /** NewEndpoint */
        NewEndpoint: {
            /**
             * Url
             * @description Where the calls go.
             * @example https://example.org/hooks/tocsin
             */
            url: string;
            /**
             * Events
             * @description Types, families such as `email.*`, or `*` for all.
             * @default [
             *       "*"
             *     ]
             * @example [
             *       "acted",
             *       "email.*"
             *     ]
             */
            events?: string[];
            /**
             * Description
             * @description A note for operators.
             * @default
             * @example Help desk
             */
            description?: string;
            /**
             * Enabled
             * @description Nothing is sent while it is off.
             * @default true
             * @example true
             */
            enabled?: boolean;
            /**
             * Secret
             * @description Made for you if left out.
             */
            secret?: string;
            /**
             * Headers
             * @description Sent with each call, and never shown again.
             * @default {}
             */
            headers?: {
                [key: string]: string;
            };
        };
        /**
         * NewEvent
         * @example {
         *       "data": {
         *         "text": "Looks good.",
         *         "who": "Bo"
         *       },
         *       "to": [
         *         "42"
         *       ],
         *       "type": "comment",
         *       "url": "https://example.org/posts/1"
         *     }
         */
        NewEvent: {
            /**
             * Type
             * @description The type's key.
             * @example comment
             */
            type: string;
            /**
             * Tenant
             * @description The id of the tenant that it belongs to, if any.
             */
            tenant?: (string | number) | null;
            /**
             * To
             * @description Up to 100,000 user ids, or objects with a profile and data. Give this, `topics` or both.
             */
            to?: ((string | number) | components["schemas"]["InlineRecipient"])[] | null;
            /**
             * Topic
             * @description One topic. It comes before any in `topics`.
             */
            topic?: string | null;
            /**
             * Topics
             * @description Up to 20, the narrowest first. Their watchers get the event, unless they have muted one of them.
             */
            topics?: string[] | null;
            /**
             * Exclude
             * @description Up to 100,000 user ids. They do not get it, even if `to` names them.
             */
            exclude?: (string | number)[] | null;
            /**
             * Data
             * @description The templates' variables, up to 64 KiB.
             * @example {
             *       "who": "Bo",
             *       "text": "Looks good."
             *     }
             */
            data?: {
                [key: string]: unknown;
            };
            /**
             * Url
             * @description Where the message leads.
             * @example https://example.org/posts/1
             */
            url?: string | null;
            /**
             * Actor
             * @description The user who caused it, and so does not get it.
             * @example 7
             */
            actor?: (string | number) | null;
            /**
             * Group
             * @description Events with one key fold into one item.
             */
            group?: string | null;
            /**
             * Send At
             * @description When it starts to go out.
             */
            send_at?: string | null;
            /**
             * Deadline
             * @description When reminders to answer stop.
             */
            deadline?: string | null;
            /**
             * Expires At
             * @description What is unsent by then is skipped.
             */
            expires_at?: string | null;
            /**
             * Reply To
             * @description Where replies to its emails go, in place of the brand's `reply_to`.
             */
            reply_to?: string | null;
            /**
             * Headers
             * @description For its emails: up to 20, of `List-Id` and those that start with `X-`.
             */
            headers?: {
                [key: string]: string;
            } | null;
            /**
             * Attachments
             * @description Files for its emails: up to 20, of 10 MiB in all.
             */
            attachments?: components["schemas"]["NewAttachment"][] | null;
        };
        /** NewKey */
        NewKey: {
            /**
             * Name
             * @description What the key is for.
             * @example forum
             */
            name: string;
            /**
             * Scopes
             * @description What the key may do.
             * @default [
             *       "send",
             *       "read"
             *     ]
             * @example [
             *       "send",
             *       "read"
             *     ]
             */
            scopes?: components["schemas"]["Scope"][];
        };
        /**
         * NewToast
         * @example {
         *       "kind": "message",
         *       "payload": {
         *         "title": "Restart tonight"
         *       }
         *     }
         */
        NewToast: {
            /**
             * Kind
             * @description The kind of toast.
             * @example message
             */
            kind: string;
            /**
             * Payload
             * @description What the kind takes. For `message`: `title`, `description`, `items` and `actions`.
             * @example {
             *       "title": "Restart tonight"
             *     }
             */
            payload?: {
                [key: string]: unknown;
            };
            /**
             * Expires At
             * @description When to stop trying to deliver it.
             */
            expires_at?: string | null;
        };
        /** NewUser */
        NewUser: {
            /**
             * Line
             * @description Its line in the file.
             * @example 17
             */
            line: number;
            /**
             * Id
             * @description The user's id.
             * @example ada
             */
            id: string;
            /**
             * Email
             * @description Without one, they get no email.
             * @example ada@example.org
             */
            email: string | null;
            /**
             * Name
             * @description What messages call them.
             * @example Ada
             */
            name: string | null;
            /**
             * Language
             * @description A BCP 47 tag.
             * @example en
             */
            language: string | null;
            /**
             * Time Zone
             * @description An IANA zone, for digests and quiet hours.
             * @example Europe/Warsaw
             */
            time_zone: string | null;
        };
        /** NotificationOut */
        NotificationOut: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Workflow Url
             * @description Its run in Temporal's UI.
             * @example https://temporal.example.org/…
             */
            workflow_url: string;
            /**
             * Type
             * @description The type's key.
             * @example comment
             */
            type: string;
            /**
             * Tenant
             * @description The id of the tenant that it belongs to, if any.
             */
            tenant: string | null;
            /**
             * Data
             * @description The templates' variables, up to 64 KiB.
             * @example {
             *       "who": "Bo",
             *       "text": "Looks good."
             *     }
             */
            data: {
                [key: string]: unknown;
            };
            /**
             * Url
             * @description Where the message leads.
             * @example https://example.org/posts/1
             */
            url: string | null;
            /**
             * Actor
             * @description The user who caused it, and so does not get it.
             * @example 7
             */
            actor: string | null;
            /**
             * Topic
             * @description The first of `topics`.
             */
            topic: string | null;
            /**
             * Topics
             * @description Up to 20, the narrowest first. Their watchers get the event, unless they have muted one of them.
             */
            topics: string[];
            /**
             * Group
             * @description Events with one key fold into one item.
             */
            group: string | null;
            /**
             * Created At
             * Format: date-time
             * @description When it was made.
             */
            created_at: string;
            /**
             * Send At
             * Format: date-time
             * @description When it starts to go out.
             */
            send_at: string;
            /**
             * Deadline
             * @description When reminders to answer stop.
             */
            deadline: string | null;
            /**
             * Expires At
             * @description When to stop trying to deliver it.
             */
            expires_at: string | null;
            /**
             * Transactional
             * @description If so, its data, URL, headers and files are blank.
             */
            transactional: boolean;
            /**
             * Withdrawn At
             * @description When it was withdrawn.
             */
            withdrawn_at: string | null;
            /** @description How far it is along its route. A `routed` event's messages may still wait. */
            state: components["schemas"]["EventState"];
            /**
             * Reply To
             * @description Where replies to its emails go, in place of the brand's `reply_to`.
             */
            reply_to: string | null;
            /**
             * Headers
             * @description For its emails: up to 20, of `List-Id` and those that start with `X-`.
             */
            headers: {
                [key: string]: string;
            } | null;
            /**
             * Attachments
             * @description Files for its emails: up to 20, of 10 MiB in all.
             */
            attachments: components["schemas"]["AttachedFile"][];
            /**
             * Routing
             * @description Whether any step of its route is still to be taken.
             */
            routing: boolean;
            /**
             * Counts
             * @description By channel and status.
             * @example {
             *       "email": {
             *         "sent": 1,
             *         "waiting": 1
             *       },
             *       "inbox": {
             *         "unread": 2
             *       }
             *     }
             */
            counts: {
                [key: string]: {
                    [key: string]: number;
                };
            };
        };
        /** Obstacle */
        Obstacle: {
            /**
             * Channel
             * @description Null where it concerns every channel.
             * @example toast
             */
            channel: string | null;
            /** @example skipped */
            state: components["schemas"]["State"];
            /**
             * Reason
             * @description Why, as a word that programs can rely on.
             * @example no_laptop
             */
            reason: string;
            /**
             * Explanation
             * @description The reason in plain words.
             * @example they own no enrolled laptop
             */
            explanation: string;
        };
        /** OwnersImported */
        OwnersImported: {
            /**
             * Matched
             * @description Hosts that now have the owner that the file gives them.
             */
            matched: number;
            /**
             * Changed
             * @description Those of them whose owner was another before.
             */
            changed: number;
            /**
             * Failed
             * @description Rows that were not applied.
             */
            failed: number;
            /**
             * Errors
             * @description The first 100 rows that failed.
             */
            errors: components["schemas"]["BadRow"][];
            /**
             * Ignored Columns
             * @description Headings that stand for nothing here.
             */
            ignored_columns: string[];
            /**
             * Notes
             * @description Sentences on how the file as a whole was read.
             */
            notes: string[];
        };
        /** Page[Activity] */
        Page_Activity_: {
            /** Items */
            items: components["schemas"]["Activity"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
        };
        /** Page[AuditEntry] */
        Page_AuditEntry_: {
            /** Items */
            items: components["schemas"]["AuditEntry"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
        };
        /** Page[ChannelOut] */
        Page_ChannelOut_: {
            /** Items */
            items: components["schemas"]["ChannelOut"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
        };
        /** Page[Decision] */
        Page_Decision_: {
            /** Items */
            items: components["schemas"]["Decision"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
        };
        /** Page[DeliveryOut] */
        Page_DeliveryOut_: {
            /** Items */
            items: components["schemas"]["DeliveryOut"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
        };
        /** Page[EndpointOut] */
        Page_EndpointOut_: {
            /** Items */
            items: components["schemas"]["EndpointOut"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
        };
        /** Page[EventSummary] */
        Page_EventSummary_: {
            /** Items */
            items: components["schemas"]["EventSummary"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
        };
        /** Page[GuestOut] */
        Page_GuestOut_: {
            /** Items */
            items: components["schemas"]["GuestOut"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
        };
        /** Page[HostOut] */
        Page_HostOut_: {
            /** Items */
            items: components["schemas"]["HostOut"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
        };
        /** Page[Key] */
        Page_Key_: {
            /** Items */
            items: components["schemas"]["Key"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
        };
        /** Page[LayoutOut] */
        Page_LayoutOut_: {
            /** Items */
            items: components["schemas"]["LayoutOut"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
        };
        /** Page[MessageOut] */
        Page_MessageOut_: {
            /** Items */
            items: components["schemas"]["MessageOut"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
        };
        /** Page[ProviderOut] */
        Page_ProviderOut_: {
            /** Items */
            items: components["schemas"]["ProviderOut"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
        };
        /** Page[Story] */
        Page_Story_: {
            /** Items */
            items: components["schemas"]["Story"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
        };
        /** Page[Subscriber] */
        Page_Subscriber_: {
            /** Items */
            items: components["schemas"]["Subscriber"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
        };
        /** Page[SuppressionOut] */
        Page_SuppressionOut_: {
            /** Items */
            items: components["schemas"]["SuppressionOut"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
        };
        /** Page[TenantOut] */
        Page_TenantOut_: {
            /** Items */
            items: components["schemas"]["TenantOut"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
        };
        /** Page[ToastOut] */
        Page_ToastOut_: {
            /** Items */
            items: components["schemas"]["ToastOut"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
        };
        /** Page[Topic] */
        Page_Topic_: {
            /** Items */
            items: components["schemas"]["Topic"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
        };
        /** Page[TypeOut] */
        Page_TypeOut_: {
            /** Items */
            items: components["schemas"]["TypeOut"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
        };
        /** Page[UserOut] */
        Page_UserOut_: {
            /** Items */
            items: components["schemas"]["UserOut"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
        };
        /** Page[UserTopic] */
        Page_UserTopic_: {
            /** Items */
            items: components["schemas"]["UserTopic"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
        };
        /** Page[Waiting] */
        Page_Waiting_: {
            /** Items */
            items: components["schemas"]["Waiting"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
        };
        /** Pending */
        Pending: {
            /** Pending Script Execution Ids */
            pending_script_execution_ids: string[];
        };
        /**
         * Period
         * @description Includes its start but not its end, both in UTC. The key is the end's local date.
         */
        Period: {
            /**
             * Key Date
             * Format: date
             * @description The local date on which it ends.
             */
            key_date: string;
            /**
             * Starts At
             * Format: date-time
             * @description Its first moment.
             * @example 2027-01-05T07:00:00Z
             */
            starts_at: string;
            /**
             * Ends At
             * Format: date-time
             * @description When its digest goes.
             * @example 2027-01-06T07:00:00Z
             */
            ends_at: string;
        };
        /** Person */
        Person: {
            /**
             * User
             * @description The user's id.
             * @example 42
             */
            user: string;
            /**
             * Name
             * @description What messages call them.
             * @example Ada
             */
            name: string | null;
            /**
             * Email
             * @description Without one, they get no email.
             * @example ada@example.org
             */
            email: string | null;
            /**
             * @description The furthest that the event got with them.
             * @example not_reached
             */
            status: components["schemas"]["Reach"];
            /**
             * Emailed At
             * @description When it was first emailed.
             */
            emailed_at: string | null;
            /**
             * Sent At
             * @description When it was first sent on a channel other than email.
             */
            sent_at: string | null;
            /**
             * Seen At
             * @description When it was first read or shown.
             */
            seen_at: string | null;
            /**
             * Acted At
             * @description When they answered.
             */
            acted_at: string | null;
            /**
             * Action
             * @description The id of the answer.
             */
            action: string | null;
            /**
             * Snoozes
             * @description How often they have snoozed it.
             * @example 0
             */
            snoozes: number;
            /**
             * Snoozed Until
             * @description When they are asked again, while a snooze is under way.
             */
            snoozed_until: string | null;
            /**
             * Reasons
             * @description What stands in the way on each channel.
             */
            reasons?: components["schemas"]["Obstacle"][];
        };
        /** Policy */
        Policy: {
            /**
             * Enabled
             * @description Off stops the type on every channel, even a mandatory one.
             * @example true
             */
            enabled?: boolean;
            /**
             * Email Enabled
             * @description Off stops its email.
             * @example true
             */
            email_enabled?: boolean;
            /**
             * @description Overrides the type's own.
             * @example daily
             */
            default_mode?: components["schemas"]["EmailMode"] | null;
            /**
             * Locked
             * @description Users' choices are kept, but do not count.
             */
            locked?: boolean;
        };
        /** PolicyToasts */
        PolicyToasts: {
            /**
             * Created
             * @description How many hosts get a toast that they have not had before.
             */
            created: number;
        };
        /**
         * Preference
         * @description What is in effect: the user's choice where it counts, else the default.
         *
         *     Every other channel that the type uses has a boolean by its name. `toast` is always there.
         */
        Preference: {
            /**
             * Type
             * @description The type's key.
             * @example comment
             */
            type: string;
            /**
             * Name
             * @description The type's name, in the user's language.
             * @example Replies
             */
            name: string;
            /**
             * Category
             * @description In the user's language.
             * @example Discussions
             */
            category: string | null;
            /**
             * Description
             * @description In the user's language.
             * @example Someone replies in a thread that you watch.
             */
            description: string | null;
            /**
             * Listed
             * @description Whether the list of preferences has it.
             * @example true
             */
            listed: boolean;
            /**
             * @description How they are emailed about this type.
             * @example daily
             */
            email_mode: components["schemas"]["EmailMode"];
            /** @description While all optional email is off: the mode that turning it on brings back. */
            paused_email_mode: components["schemas"]["EmailMode"] | null;
            /**
             * Inbox
             * @description Whether it goes to the inbox.
             * @example true
             */
            inbox: boolean;
            /**
             * Toast
             * @description Whether it is shown on their laptop.
             * @example true
             */
            toast: boolean;
            /**
             * Channels
             * @description Those that the type can use at all.
             */
            channels: string[];
            /**
             * Locked
             * @description Choices are kept, but do not count.
             */
            locked: boolean;
        } & {
            [key: string]: unknown;
        };
        /**
         * PreferenceAsSent
         * @description For a key without `read`. What it did not send is null, empty, or 1970-01-01.
         */
        PreferenceAsSent: {
            /**
             * Type
             * @description The type's key.
             * @example comment
             */
            type: string | null;
            /**
             * Name
             * @description What messages call them.
             * @example Ada
             */
            name: string | null;
            /** Category */
            category: string | null;
            /** Description */
            description: string | null;
            /** Listed */
            listed: boolean | null;
            /**
             * @description How they are emailed about this type.
             * @example daily
             */
            email_mode: components["schemas"]["EmailMode"] | null;
            paused_email_mode: components["schemas"]["EmailMode"] | null;
            /**
             * Inbox
             * @description Whether it goes to the inbox.
             * @example true
             */
            inbox: boolean | null;
            /**
             * Toast
             * @description Whether it is shown on their laptop.
             * @example true
             */
            toast: boolean | null;
            /**
             * Channels
             * @default []
             */
            channels: string[];
            /** Locked */
            locked: boolean | null;
        } & {
            [key: string]: unknown;
        };
        /** Preferences */
        Preferences: {
            /** Items */
            items: components["schemas"]["Preference"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
            /**
             * Optional Email
             * @description Off stops all email but that of mandatory, locked and transactional types.
             * @example true
             */
            optional_email: boolean;
        };
        /**
         * Prospect
         * @description One decision, and the people whom it would be made for.
         */
        Prospect: {
            /**
             * At
             * Format: date-time
             * @description When it happened.
             */
            at: string;
            /**
             * Channel
             * @description Null where it concerns every channel.
             * @example email
             */
            channel: string | null;
            /**
             * Event
             * @description `added`, `planned`, `skipped` or `waiting`, as on a timeline.
             * @example skipped
             */
            event: string;
            /**
             * Reason
             * @description Why, as a word that programs can rely on.
             * @example no_address
             */
            reason: string | null;
            /**
             * Explanation
             * @description The reason in plain words.
             * @example they have no email address
             */
            explanation: string | null;
            /**
             * Count
             * @description How many people.
             * @default 0
             * @example 2
             */
            count?: number;
            /**
             * Users
             * @description The first 100. A guest is `guest:` and their address.
             * @default []
             * @example [
             *       "42",
             *       "57"
             *     ]
             */
            users?: string[];
        };
        /** ProviderOut */
        ProviderOut: {
            /**
             * Name
             * @description The provider's name.
             * @example primary
             */
            name: string;
            /**
             * Channel
             * @description The channel's name.
             * @example email
             */
            channel: string;
            /**
             * Held Since
             * @description Since when it has been failing, so that messages wait for it.
             */
            held_since: string | null;
            /**
             * Probe At
             * @description When it is next tried.
             */
            probe_at: string | null;
            /**
             * Paused Until
             * @description It has asked for a pause until then.
             */
            paused_until: string | null;
            /**
             * Error
             * @description Why it last failed. With no hold, it is untested since then.
             */
            error: string | null;
        };
        /**
         * QuietHours
         * @description Local times. The window may cross midnight.
         */
        QuietHours: {
            /**
             * Start
             * @description A local time.
             * @example 22:00
             */
            start: string;
            /**
             * End
             * @description A local time, which may be on the next day.
             * @example 07:00
             */
            end: string;
        };
        /**
         * Reach
         * @description The first that is true of a person is their status.
         * @enum {string}
         */
        Reach: "acted" | "seen" | "emailed" | "sent" | "not_reached";
        /** ReadAll */
        ReadAll: {
            /**
             * Group
             * @description Only the events with this `group`.
             * @example post-1
             */
            group?: string;
        };
        /** Received */
        Received: {
            /**
             * Received
             * @default true
             */
            received?: boolean;
        };
        /** Redispatch */
        Redispatch: {
            /**
             * Payload
             * @description What the kind takes. For `message`: `title`, `description`, `items` and `actions`.
             * @example {
             *       "title": "Restart tonight"
             *     }
             */
            payload?: {
                [key: string]: unknown;
            } | null;
            /**
             * Expires At
             * @description When to stop trying to deliver it.
             */
            expires_at?: string | null;
        };
        /** Result */
        Result: {
            /**
             * Execution Id
             * Format: uuid
             * @description One attempt to show a toast.
             * @example 019b76da-b3f0-7d21-8a6e-04c9f17be352
             */
            execution_id: string;
            /**
             * Host Id
             * @description The host's id.
             */
            host_id: number;
            /**
             * Hostname
             * @description As the agent reports it.
             * @example ada-laptop
             */
            hostname: string;
            /** Script Id */
            script_id?: null;
            /**
             * Script Contents
             * @description The script that shows the toast.
             * @default #!/bin/bash
             *     # Shows one toast in Fleet Desktop. Orbit runs this as root, and reports the exit code.
             *
             *     app="/Applications/Fleet Desktop.app"
             *     program="$app/Contents/MacOS/FleetDesktop"
             *     # The server puts a quoted URL here as it hands the script out. It holds a token: never print it.
             *     url=$FLEET_VAR_PATCH_NOTIFICATION_URL
             *     # The serial that this host enrolled with, if the server knows it.
             *     serial=$TOCSIN_HOST_SERIAL
             *
             *     give_up() {
             *         echo "$2"
             *         exit "$1"
             *     }
             *
             *     # A copy of a disk has the original's node key, and so is handed the original's scripts.
             *     if [ -n "$serial" ]; then
             *         own=$(ioreg -rd1 -c IOPlatformExpertDevice | awk -F'"' '$2 == "IOPlatformSerialNumber" {print $4}')
             *         [ "${own:-$serial}" = "$serial" ] || give_up 102 "This Mac is not the one that enrolled."
             *     fi
             *
             *     [ -x "$program" ] || give_up 100 "Fleet Desktop is not installed."
             *
             *     plutil -extract FleetDesktopCapabilities.notify raw -o - "$app/Contents/Info.plist" >/dev/null 2>&1 ||
             *         give_up 101 "This Fleet Desktop cannot show toasts."
             *
             *     user=$(stat -f %Su /dev/console)
             *     case "$user" in
             *         "" | root | loginwindow | _mbsetupuser) give_up 40 "Nobody is logged in." ;;
             *     esac
             *     uid=$(id -u "$user") || give_up 40 "The console's owner is not a user."
             *
             *     # A window opens only from inside the user's own session.
             *     exec launchctl asuser "$uid" sudo -u "$user" "$program" notify --url "$url"
             * @example #!/bin/sh
             *     …
             */
            script_contents?: string;
            /**
             * Exit Code
             * @description How the script ended. 0 means that the toast is on the screen.
             * @example 0
             */
            exit_code: number | null;
            /**
             * Output
             * @description The end of what the script printed.
             * @example
             */
            output: string;
            /**
             * Runtime
             * @description In seconds.
             */
            runtime: number;
            /**
             * Message
             * @description The exit code in words, where it needs any.
             * @example
             */
            message: string;
            /**
             * Host Timeout
             * @default false
             */
            host_timeout?: boolean;
            /**
             * Created At
             * Format: date-time
             * @description When it was made.
             */
            created_at: string;
            /** Fetched At */
            fetched_at: string | null;
            /** Finished At */
            finished_at: string | null;
        };
        /** Retried */
        Retried: {
            /**
             * Retried
             * @description How many deliveries go again.
             * @example 12
             */
            retried: number;
        };
        /** RetryFilter */
        RetryFilter: {
            /**
             * User
             * @description The user's id.
             * @example 42
             */
            user?: (string | number) | null;
            /**
             * Tenant
             * @description The id of the tenant that it belongs to, if any.
             */
            tenant?: (string | number) | null;
            /**
             * Notification Id
             * @description The event's id.
             * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
             */
            notification_id?: string | null;
            /**
             * Since
             * @description Only deliveries created from then on.
             */
            since?: string | null;
        };
        /** RouteStep */
        RouteStep: {
            /**
             * Channel
             * @description inbox, toast, or a channel's name.
             * @example email
             */
            channel: string;
            /**
             * After
             * @description Counted from the event.
             * @default PT0S
             * @example PT30M
             */
            after?: string;
            /** @description Skips those who have got this far on any channel. */
            unless?: components["schemas"]["Unless"] | null;
        };
        /** SavedContent */
        SavedContent: {
            /** @description Whether each thing was `created`, `changed` or `unchanged`. */
            changes: components["schemas"]["ContentChanges"];
            /**
             * Types
             * @description The types that were given, as they now stand.
             */
            types: components["schemas"]["TypeOut"][];
        };
        /**
         * Scope
         * @enum {string}
         */
        Scope: "send" | "read" | "admin";
        /** Script */
        Script: {
            /**
             * Execution Id
             * Format: uuid
             * @description One attempt to show a toast.
             * @example 019b76da-b3f0-7d21-8a6e-04c9f17be352
             */
            execution_id: string;
            /**
             * Host Id
             * @description The host's id.
             */
            host_id: number;
            /**
             * Script Contents
             * @description The script that shows the toast.
             * @example #!/bin/sh
             *     …
             */
            script_contents: string;
            /**
             * Exit Code
             * @description Set if the script must not be run, since it has ended or was withdrawn.
             */
            exit_code: number | null;
            /**
             * Output
             * @description The end of what the script printed.
             * @example
             */
            output: string;
            /**
             * Runtime
             * @description In seconds.
             */
            runtime: number;
            /**
             * Notification Url
             * @description The toast's page, for an agent that runs no scripts.
             */
            notification_url: string | null;
        };
        /** SigningSecret */
        SigningSecret: {
            /**
             * Secret
             * @description A Standard Webhooks secret.
             * @example whsec_…
             */
            secret: string;
        };
        /**
         * State
         * @enum {string}
         */
        State: "waiting" | "unread" | "failed" | "skipped";
        /**
         * Status
         * @enum {string}
         */
        Status: "pending" | "sending" | "sent" | "failed" | "skipped";
        /** Story */
        Story: {
            /**
             * Notification Id
             * Format: uuid
             * @description The event's id.
             * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
             */
            notification_id: string;
            /**
             * Type
             * @description The type's key.
             * @example comment
             */
            type: string;
            /**
             * Tenant
             * @description The id of the tenant that it belongs to, if any.
             */
            tenant: string | null;
            /**
             * Created At
             * Format: date-time
             * @description When it was made.
             */
            created_at: string;
            /**
             * Workflow Url
             * @description Its run in Temporal's UI.
             * @example https://temporal.example.org/…
             */
            workflow_url: string;
            /** Decisions */
            decisions: components["schemas"]["Decision"][];
        };
        /** Subscriber */
        Subscriber: {
            /**
             * Id
             * @description Your own id for the user.
             * @example 42
             */
            id: string;
            /**
             * Watching
             * @description Whether the user gets the topic's events.
             */
            watching: boolean;
            /**
             * Muted
             * @description A mute stops every event with this topic, unless its `to` names the user.
             */
            muted: boolean;
        };
        /**
         * SubscriptionAsSent
         * @description For a key without `read`. What it did not send is null, empty, or 1970-01-01.
         */
        SubscriptionAsSent: {
            /** Id */
            id: string | null;
            /**
             * Label
             * @description The button's text.
             * @example Got it
             */
            label: string | null;
            /**
             * Created At
             * Format: date-time
             * @description When it was made.
             * @default 1970-01-01T00:00:00Z
             */
            created_at: string;
        };
        /** SubscriptionOut */
        SubscriptionOut: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Label
             * @description What a list of them shows.
             * @example Firefox
             */
            label: string;
            /**
             * Created At
             * Format: date-time
             * @description When it was made.
             */
            created_at: string;
        };
        /** Subscriptions */
        Subscriptions: {
            /** Items */
            items: components["schemas"]["SubscriptionOut"][];
            /**
             * Next
             * @description Pass it as `cursor` for the next page.
             */
            next?: string | null;
            /**
             * Public Key
             * @description What to subscribe with, if the channel has one.
             */
            public_key: string | null;
            /**
             * Tenant
             * @description If set, these are the ones that are on for it.
             */
            tenant: string | null;
            /**
             * Is Theirs
             * @description Whether `kept` is this user's, for any tenant.
             */
            is_theirs: boolean;
        };
        /** SuppressionOut */
        SuppressionOut: {
            /**
             * Address
             * @description An address on the channel.
             * @example ada@example.org
             */
            address: string;
            /**
             * Channel
             * @description The channel's name.
             * @example email
             */
            channel: string;
            /**
             * Reason
             * @description Why, as a word that programs can rely on.
             * @example bounced
             */
            reason: string;
            /**
             * Explanation
             * @description The reason in plain words.
             */
            explanation: string | null;
            /**
             * Delivery Id
             * @description The message that caused it, if one did.
             */
            delivery_id: string | null;
            /**
             * Created At
             * Format: date-time
             * @description When it was made.
             */
            created_at: string;
        };
        /**
         * Taken
         * @description What came of one report or answer. To send it again would change none of these.
         * @enum {string}
         */
        Taken: "recorded" | "unknown_message" | "unknown_action" | "overruled" | "cannot_snooze" | "withdrawn" | "access_denied" | "address_changed" | "someone_else" | "unknown_address";
        /** Template */
        Template: {
            /**
             * Title
             * @description Sandboxed Jinja, for one line of plain text.
             */
            title: string;
            /**
             * Body
             * @description Sandboxed Jinja. `{{ who }}` is the event's `data.who`, and `user` is the recipient.
             * @default
             */
            body?: string;
            /**
             * Subject
             * @description An email's subject, if it is not the title.
             */
            subject?: string | null;
            /**
             * Button
             * @description The label of an email's button, which leads to the event's `url`. By default, View.
             */
            button?: string | null;
            /**
             * Channels
             * @description What differs on one channel, by the channel's name.
             */
            channels?: {
                [key: string]: components["schemas"]["Variant"];
            } | null;
        };
        /**
         * TenantBrand
         * @description As it was set. Where a field is null, the installation's serves.
         */
        TenantBrand: {
            /**
             * Name
             * @description If null, the tenant's `name` comes first.
             * @example Example Forum
             */
            name: string | null;
            /**
             * Logo Url
             * @description A PNG or JPEG, shown 32 pixels high.
             */
            logo_url: string | null;
            /**
             * Color
             * @description Of buttons and links.
             */
            color: string | null;
            /**
             * Footer
             * @description Plain text under every email, or such texts by language.
             */
            footer: string | {
                [key: string]: string;
            } | null;
            /**
             * From
             * @description The sender of every email.
             */
            from: string | null;
            /**
             * Reply To
             * @description Where replies go, unless the event says otherwise.
             */
            reply_to: string | null;
        };
        /**
         * TenantIn
         * @description A field that is left out keeps its value, in `brand` too. Null clears it.
         * @example {
         *       "brand": {
         *         "color": "#b4232c"
         *       },
         *       "name": "Acme"
         *     }
         */
        TenantIn: {
            /**
             * Name
             * @description What it is called. It is its brand's name too, unless that has its own.
             * @example Acme
             */
            name?: string | null;
            /** @description Each field that is set lies over the installation's. */
            brand?: components["schemas"]["BrandFields"] | null;
            /**
             * Layout
             * @description The key of a layout. It serves its digests, and each type that names no other.
             */
            layout?: string | null;
            /**
             * Id
             * @description If given, the id in the path.
             * @example acme
             */
            id?: (string | number) | null;
        };
        /** TenantOut */
        TenantOut: {
            /**
             * Id
             * @description Your own id for the tenant.
             * @example acme
             */
            id: string;
            /**
             * Name
             * @description What it is called. It is its brand's name too, unless that has its own.
             * @example Acme
             */
            name: string | null;
            /** @description Each field that is set lies over the installation's. */
            brand: components["schemas"]["TenantBrand"];
            /**
             * Layout
             * @description The key of a layout. It serves its digests, and each type that names no other.
             */
            layout: string | null;
        };
        /** TestSend */
        TestSend: {
            /**
             * User
             * @description The user's id.
             * @example 42
             */
            user: string | number;
            /**
             * Channel
             * @description The channel's name.
             * @default email
             * @example email
             */
            channel?: string;
        };
        /** ToastAccepted */
        ToastAccepted: {
            /**
             * Uuid
             * Format: uuid
             * @description The toast's uuid.
             */
            uuid: string;
            /**
             * Workflow Url
             * @description Its run in Temporal's UI.
             * @example https://temporal.example.org/…
             */
            workflow_url: string;
        };
        /**
         * ToastAsSent
         * @description For a key without `read`. What it did not send is null, empty, or 1970-01-01.
         */
        ToastAsSent: {
            /**
             * Uuid
             * @description The toast's uuid.
             */
            uuid: string | null;
            /**
             * Workflow Url
             * @description Its run in Temporal's UI.
             * @example https://temporal.example.org/…
             */
            workflow_url: string | null;
            /** Id */
            id: number | null;
            /**
             * Host Id
             * @description The host's id.
             */
            host_id: number | null;
            /**
             * Kind
             * @description The kind of toast.
             * @example message
             */
            kind: string | null;
            /**
             * Payload
             * @description What the kind takes. For `message`: `title`, `description`, `items` and `actions`.
             * @default {}
             * @example {
             *       "title": "Restart tonight"
             *     }
             */
            payload: {
                [key: string]: unknown;
            };
            /** Status */
            status: string | null;
            /** Attempt Count */
            attempt_count: number | null;
            /**
             * Next Attempt At
             * @description When it is tried next.
             */
            next_attempt_at: string | null;
            /**
             * Execution Id
             * @description One attempt to show a toast.
             * @example 019b76da-b3f0-7d21-8a6e-04c9f17be352
             */
            execution_id: string | null;
            /** Last Exit Code */
            last_exit_code: number | null;
            /** Last Reason */
            last_reason: string | null;
            /** Displayed At */
            displayed_at: string | null;
            /**
             * Acted At
             * @description When they answered.
             */
            acted_at: string | null;
            /**
             * Action
             * @description The id of the answer.
             */
            action: string | null;
            /**
             * Expires At
             * @description When to stop trying to deliver it.
             */
            expires_at: string | null;
            /**
             * Created At
             * Format: date-time
             * @description When it was made.
             * @default 1970-01-01T00:00:00Z
             */
            created_at: string;
            /**
             * Updated At
             * Format: date-time
             * @default 1970-01-01T00:00:00Z
             */
            updated_at: string;
            /**
             * State
             * @default {}
             */
            state: {
                [key: string]: unknown;
            };
            /**
             * Item Statuses
             * @default {}
             */
            item_statuses: {
                [key: string]: string;
            };
            /**
             * Notification Id
             * @description The event's id.
             * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
             */
            notification_id: string | null;
        };
        /** ToastOut */
        ToastOut: {
            /**
             * Uuid
             * Format: uuid
             * @description The toast's uuid.
             */
            uuid: string;
            /**
             * Workflow Url
             * @description Its run in Temporal's UI.
             * @example https://temporal.example.org/…
             */
            workflow_url: string;
            /** Id */
            id: number;
            /**
             * Host Id
             * @description The host's id.
             */
            host_id: number;
            /**
             * Kind
             * @description The kind of toast.
             * @example message
             */
            kind: string;
            /**
             * Payload
             * @description What the kind takes. For `message`: `title`, `description`, `items` and `actions`.
             * @example {
             *       "title": "Restart tonight"
             *     }
             */
            payload: {
                [key: string]: unknown;
            };
            /**
             * Status
             * @enum {string}
             */
            status: "pending" | "dispatched" | "displayed" | "failed" | "expired" | "acted";
            /**
             * Attempt Count
             * @description How many scripts have been queued for it.
             * @example 0
             */
            attempt_count: number;
            /**
             * Next Attempt At
             * @description When it is tried next.
             */
            next_attempt_at: string | null;
            /**
             * Execution Id
             * @description The latest attempt to show it.
             */
            execution_id: string | null;
            /**
             * Last Exit Code
             * @description How the latest script ended.
             */
            last_exit_code: number | null;
            /**
             * Last Reason
             * @description Why it was not shown.
             */
            last_reason: string | null;
            /**
             * Displayed At
             * @description When the laptop confirmed it.
             */
            displayed_at: string | null;
            /**
             * Acted At
             * @description When they answered.
             */
            acted_at: string | null;
            /**
             * Action
             * @description The id of the answer.
             */
            action: string | null;
            /**
             * Expires At
             * @description When to stop trying to deliver it.
             */
            expires_at: string | null;
            /**
             * Created At
             * Format: date-time
             * @description When it was made.
             */
            created_at: string;
            /**
             * Updated At
             * Format: date-time
             */
            updated_at: string;
            /**
             * State
             * @description The kind's own, such as a patch's `install_at`.
             */
            state: {
                [key: string]: unknown;
            };
            /**
             * Item Statuses
             * @description By the item's name.
             */
            item_statuses: {
                [key: string]: string;
            };
            /**
             * Notification Id
             * @description The event whose route made it, if one did.
             * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
             */
            notification_id: string | null;
        };
        /** TokenRequest */
        TokenRequest: {
            /**
             * Tenant
             * @description The token then opens only what is its own.
             */
            tenant?: string | number;
        };
        /** Topic */
        Topic: {
            /**
             * Id
             * @description Your own id for the topic.
             * @example issue-7
             */
            id: string;
            /**
             * Name
             * @description What people see it called, in emails and among their mutes.
             * @example Login fails on Safari
             */
            name: string | null;
            /**
             * Watchers
             * @description How many users watch it.
             * @example 12
             */
            watchers: number;
            /**
             * Mutes
             * @description How many have muted it.
             * @example 1
             */
            mutes: number;
        };
        /** TopicFields */
        TopicFields: {
            /**
             * Name
             * @description What people see it called, in emails and among their mutes.
             * @example Login fails on Safari
             */
            name: string | null;
        };
        /** Totals */
        Totals: {
            /** Acted */
            acted: number;
            /** Seen */
            seen: number;
            /** Emailed */
            emailed: number;
            /** Sent */
            sent: number;
            /** Not Reached */
            not_reached: number;
        };
        /** TypeAction */
        TypeAction: {
            /**
             * Id
             * @description What an answer names.
             * @example acknowledge
             */
            id: string;
            /**
             * Label
             * @description The button's text.
             * @example Got it
             */
            label: string | {
                [key: string]: string;
            };
            /**
             * Style
             * @default primary
             * @enum {string}
             */
            style?: "primary" | "secondary";
            /**
             * Snooze
             * @description Makes it no answer: the person is asked again after this long.
             */
            snooze?: string | null;
            /**
             * Url
             * @description Makes it a link, and no answer. A template: if it gives nothing, the button is left out.
             * @example https://example.org/pulls/{{ number }}/files
             */
            url?: string | null;
        };
        /**
         * TypeIn
         * @description It takes all that `GET` gives, so an answer can be edited and saved.
         * @example {
         *       "email": true,
         *       "templates": {
         *         "en": {
         *           "body": "{{ text }}",
         *           "title": "{{ who }} replied"
         *         }
         *       }
         *     }
         */
        TypeIn: {
            /**
             * Name
             * @description What the preferences page calls it.
             * @example Replies
             */
            name?: (string | {
                [key: string]: string;
            }) | null;
            /**
             * Category
             * @description The heading that it stands under in preferences.
             */
            category?: (string | {
                [key: string]: string;
            }) | null;
            /**
             * Description
             * @description A line under its name in preferences.
             */
            description?: (string | {
                [key: string]: string;
            }) | null;
            /**
             * Listed
             * @description Off leaves it out of the list of preferences, and of the pages.
             * @default true
             */
            listed?: boolean;
            /**
             * Offer Mute
             * @description Its emails say why they were sent, and they and its inbox items offer to mute the event's first topic.
             * @default false
             */
            offer_mute?: boolean;
            /**
             * Templates
             * @description By language.
             * @example {
             *       "en": {
             *         "title": "{{ who }} replied",
             *         "body": "{{ text }}"
             *       }
             *     }
             */
            templates: {
                [key: string]: components["schemas"]["Template"];
            };
            /**
             * Format
             * @description Of each body's own text.
             * @default text
             * @enum {string}
             */
            format?: "text" | "markdown";
            /**
             * Layout
             * @description For its emails, in place of `default`.
             */
            layout?: string | null;
            /**
             * Transactional
             * @description Always sent, at once and first. Its content is never shown, and is wiped once sent. `email` is then on, and `inbox` off, unless they are given.
             * @default false
             */
            transactional?: boolean;
            /**
             * Email
             * @description Whether it may be emailed.
             * @default false
             * @example true
             */
            email?: boolean;
            /**
             * Inbox
             * @description Whether it goes to the inbox.
             * @default true
             * @example true
             */
            inbox?: boolean;
            /**
             * @description For users who have made no choice.
             * @default immediate
             */
            default_mode?: components["schemas"]["EmailMode"];
            /**
             * Mandatory
             * @description Users cannot turn it off.
             * @default false
             */
            mandatory?: boolean;
            /**
             * Urgent
             * @description Goes out during quiet hours too.
             * @default false
             */
            urgent?: boolean;
            /**
             * Access Url
             * @description Asked who may see each event, before it is shown or sent.
             */
            access_url?: string | null;
            /**
             * Route
             * @description Which channel, when, and unless what. Without it, inbox and email go at once.
             */
            route?: components["schemas"]["RouteStep"][] | null;
            /**
             * Actions
             * @description The answers that a recipient may give, and any snoozes and links.
             * @default []
             * @example []
             */
            actions?: components["schemas"]["TypeAction"][];
            /**
             * Max Snoozes
             * @description For each person and event. By default, no limit.
             */
            max_snoozes?: number | null;
            /** @description Asks each recipient for an answer. `true` asks with no reminders. */
            acknowledge?: components["schemas"]["Acknowledge"] | boolean | null;
            /**
             * Group Window
             * @description How long an email waits for more events of its group.
             */
            group_window?: string | null;
            /**
             * Channels
             * @description Each channel's own options for this type, such as `max_segments` for SMS.
             * @default {}
             */
            channels?: {
                [key: string]: {
                    [key: string]: boolean | number | string;
                };
            };
            /**
             * Public Data
             * @description The keys of an event's `data` that its inbox item shows to its owner.
             * @default []
             * @example [
             *       "thread"
             *     ]
             */
            public_data?: string[];
            /**
             * Sample
             * @description Made-up data for previews and tests. No event is given it.
             */
            sample?: {
                [key: string]: unknown;
            } | null;
            /**
             * Key
             * @description If given, the key that it is saved under.
             * @example comment
             */
            key?: string | null;
            /** @description The installation's switches for it. */
            policy?: components["schemas"]["Policy"] | null;
        };
        /** TypeOut */
        TypeOut: {
            /**
             * Name
             * @description What the preferences page calls it.
             * @example Replies
             */
            name?: (string | {
                [key: string]: string;
            }) | null;
            /**
             * Category
             * @description The heading that it stands under in preferences.
             */
            category?: (string | {
                [key: string]: string;
            }) | null;
            /**
             * Description
             * @description A line under its name in preferences.
             */
            description?: (string | {
                [key: string]: string;
            }) | null;
            /**
             * Listed
             * @description Off leaves it out of the list of preferences, and of the pages.
             * @default true
             */
            listed?: boolean;
            /**
             * Offer Mute
             * @description Its emails say why they were sent, and they and its inbox items offer to mute the event's first topic.
             * @default false
             */
            offer_mute?: boolean;
            /**
             * Templates
             * @description By language.
             * @example {
             *       "en": {
             *         "title": "{{ who }} replied",
             *         "body": "{{ text }}"
             *       }
             *     }
             */
            templates: {
                [key: string]: components["schemas"]["Template"];
            };
            /**
             * Format
             * @description Of each body's own text.
             * @default text
             * @enum {string}
             */
            format?: "text" | "markdown";
            /**
             * Layout
             * @description For its emails, in place of `default`.
             */
            layout?: string | null;
            /**
             * Transactional
             * @description Always sent, at once and first. Its content is never shown, and is wiped once sent. `email` is then on, and `inbox` off, unless they are given.
             * @default false
             */
            transactional?: boolean;
            /**
             * Email
             * @description Whether it may be emailed.
             * @default false
             * @example true
             */
            email?: boolean;
            /**
             * Inbox
             * @description Whether it goes to the inbox.
             * @default true
             * @example true
             */
            inbox?: boolean;
            /**
             * @description For users who have made no choice.
             * @default immediate
             */
            default_mode?: components["schemas"]["EmailMode"];
            /**
             * Mandatory
             * @description Users cannot turn it off.
             * @default false
             */
            mandatory?: boolean;
            /**
             * Urgent
             * @description Goes out during quiet hours too.
             * @default false
             */
            urgent?: boolean;
            /**
             * Access Url
             * @description Asked who may see each event, before it is shown or sent.
             */
            access_url?: string | null;
            /**
             * Route
             * @description Which channel, when, and unless what. Without it, inbox and email go at once.
             */
            route?: components["schemas"]["RouteStep"][] | null;
            /**
             * Actions
             * @description The answers that a recipient may give, and any snoozes and links.
             * @default []
             * @example []
             */
            actions?: components["schemas"]["TypeAction"][];
            /**
             * Max Snoozes
             * @description For each person and event. By default, no limit.
             */
            max_snoozes?: number | null;
            /** @description Asks each recipient for an answer. `true` asks with no reminders. */
            acknowledge?: components["schemas"]["Acknowledge"] | null;
            /**
             * Group Window
             * @description How long an email waits for more events of its group.
             */
            group_window?: string | null;
            /**
             * Channels
             * @description Each channel's own options for this type, such as `max_segments` for SMS.
             * @default {}
             */
            channels?: {
                [key: string]: {
                    [key: string]: boolean | number | string;
                };
            };
            /**
             * Public Data
             * @description The keys of an event's `data` that its inbox item shows to its owner.
             * @default []
             * @example [
             *       "thread"
             *     ]
             */
            public_data?: string[];
            /**
             * Sample
             * @description Made-up data for previews and tests. No event is given it.
             */
            sample?: {
                [key: string]: unknown;
            } | null;
            /**
             * Key
             * @description The type's key.
             * @example comment
             */
            key: string;
            /** @description The installation's switches for it. */
            policy: components["schemas"]["Policy"];
        };
        /**
         * Unless
         * @enum {string}
         */
        Unless: "seen" | "acted";
        /** Unread */
        Unread: {
            /**
             * Unread
             * @description How many items are unread.
             * @example 3
             */
            unread: number;
        };
        /**
         * UnreadAsSent
         * @description For a key without `read`. What it did not send is null, empty, or 1970-01-01.
         */
        UnreadAsSent: {
            /**
             * Unread
             * @description How many items are unread.
             * @example 3
             */
            unread: number | null;
        };
        /**
         * UserAsSent
         * @description For a key without `read`. What it did not send is null, empty, or 1970-01-01.
         */
        UserAsSent: {
            /** Id */
            id: string | null;
            /**
             * Email
             * @description Without one, they get no email.
             * @example ada@example.org
             */
            email: string | null;
            /**
             * Name
             * @description What messages call them.
             * @example Ada
             */
            name: string | null;
            /**
             * Avatar Url
             * @description Their picture, on https. Inboxes show it beside what they caused.
             * @example https://example.org/ada.png
             */
            avatar_url: string | null;
            /**
             * Language
             * @description A BCP 47 tag.
             * @example en
             */
            language: string | null;
            /**
             * Time Zone
             * @description An IANA zone, for digests and quiet hours.
             * @example Europe/Warsaw
             */
            time_zone: string | null;
            /** @description All but the inbox waits for their end, unless the type is urgent. */
            quiet_hours: components["schemas"]["QuietHours"] | null;
            /**
             * Addresses
             * @default {}
             */
            addresses: {
                [key: string]: string;
            };
            /**
             * Data
             * @description The templates' variables, up to 64 KiB.
             * @default {}
             * @example {
             *       "who": "Bo",
             *       "text": "Looks good."
             *     }
             */
            data: {
                [key: string]: unknown;
            };
        };
        /**
         * UserIn
         * @description A field that is left out keeps its value, and null clears it.
         * @example {
         *       "email": "ada@example.org",
         *       "language": "pl",
         *       "time_zone": "Europe/Warsaw"
         *     }
         */
        UserIn: {
            /**
             * Email
             * @description Without one, they get no email.
             * @example ada@example.org
             */
            email?: string | null;
            /**
             * Name
             * @description What messages call them.
             * @example Ada
             */
            name?: string | null;
            /**
             * Avatar Url
             * @description Their picture, on https. Inboxes show it beside what they caused.
             * @example https://example.org/ada.png
             */
            avatar_url?: string | null;
            /**
             * Language
             * @description A BCP 47 tag.
             * @example en
             */
            language?: string | null;
            /**
             * Time Zone
             * @description An IANA zone, for digests and quiet hours.
             * @example Europe/Warsaw
             */
            time_zone?: string | null;
            /** @description All but the inbox waits for their end, unless the type is urgent. */
            quiet_hours?: components["schemas"]["QuietHours"] | null;
            /**
             * Addresses
             * @description By channel, for all but email. Only those that are named change.
             */
            addresses?: {
                [key: string]: string | null;
            } | null;
            /**
             * Data
             * @description Up to 8 KiB, for templates to read as `user.data`. Replaced whole.
             * @example {
             *       "plan": "team"
             *     }
             */
            data?: {
                [key: string]: unknown;
            } | null;
            /**
             * Id
             * @description If given, the id in the path.
             * @example 42
             */
            id?: (string | number) | null;
        };
        /** UserOut */
        UserOut: {
            /**
             * Id
             * @description Your own id for the user.
             * @example 42
             */
            id: string;
            /**
             * Email
             * @description Without one, they get no email.
             * @example ada@example.org
             */
            email: string | null;
            /**
             * Name
             * @description What messages call them.
             * @example Ada
             */
            name: string | null;
            /**
             * Avatar Url
             * @description Their picture, on https. Inboxes show it beside what they caused.
             * @example https://example.org/ada.png
             */
            avatar_url: string | null;
            /**
             * Language
             * @description A BCP 47 tag.
             * @example en
             */
            language: string | null;
            /**
             * Time Zone
             * @description An IANA zone, for digests and quiet hours.
             * @example Europe/Warsaw
             */
            time_zone: string | null;
            /** @description All but the inbox waits for their end, unless the type is urgent. */
            quiet_hours: components["schemas"]["QuietHours"] | null;
            /**
             * Addresses
             * @description By channel, for all but email.
             */
            addresses: {
                [key: string]: string;
            };
            /**
             * Data
             * @description Your own fields, which templates read as `user.data`.
             * @example {
             *       "plan": "team"
             *     }
             */
            data: {
                [key: string]: unknown;
            };
        };
        /** UserToken */
        UserToken: {
            /**
             * Token
             * @description Send it as `Authorization: Bearer TOKEN`.
             * @example tu_…
             */
            token: string;
            /**
             * Expires At
             * Format: date-time
             * @description When it stops working.
             */
            expires_at: string;
        };
        /**
         * UserTopic
         * @description A topic, as it stands for one user.
         */
        UserTopic: {
            /**
             * Id
             * @description Your own id for the topic.
             * @example issue-7
             */
            id: string;
            /**
             * Name
             * @description What people see it called, in emails and among their mutes.
             * @example Login fails on Safari
             */
            name: string | null;
            /**
             * Watching
             * @description Whether the user gets the topic's events.
             */
            watching: boolean;
            /**
             * Muted
             * @description A mute stops every event with this topic, unless its `to` names the user.
             */
            muted: boolean;
        };
        /**
         * Variant
         * @description What differs on one channel. Only email takes the last three.
         */
        Variant: {
            /**
             * Title
             * @description In place of the template's title.
             */
            title?: string | null;
            /**
             * Body
             * @description In place of the template's body.
             */
            body?: string | null;
            /**
             * Subject
             * @description In place of the template's subject.
             */
            subject?: string | null;
            /**
             * Button
             * @description In place of the template's button.
             */
            button?: string | null;
            /**
             * Html
             * @description It takes the place of the email's title and body, inside its layout. Each value is escaped.
             */
            html?: string | null;
        };
        /** View */
        View: {
            /**
             * Title
             * @description `**` marks bold.
             * @example Restart tonight
             */
            title: string;
            /**
             * Description
             * @description `**` marks bold.
             * @default
             * @example Save your work by **18:00**.
             */
            description?: string;
            /** Logo Url */
            logo_url?: string | null;
            /**
             * Items
             * @default []
             */
            items?: components["schemas"]["Item"][];
            /**
             * Actions
             * @default []
             */
            actions?: components["schemas"]["Action"][];
            /**
             * Url
             * @description Where the message leads.
             * @example https://example.org/posts/1
             */
            url?: string | null;
        };
        /** Waiting */
        Waiting: {
            /**
             * Key
             * @description Its mode, user and date.
             * @example daily:42:2027-01-06
             */
            key: string;
            /**
             * User
             * @description The user's id.
             * @example 42
             */
            user: string;
            /**
             * Mode
             * @description `daily` or `weekly`.
             * @example daily
             */
            mode: string;
            /**
             * Due At
             * Format: date-time
             * @description When it goes.
             * @example 2027-01-06T07:00:00Z
             */
            due_at: string;
            /**
             * Count
             * @description The events that wait in it.
             * @example 4
             */
            count: number;
            /**
             * Tenant
             * @description The id of the tenant that it belongs to, if any.
             */
            tenant: string | null;
        };
        /** WebhookAttempt */
        WebhookAttempt: {
            /**
             * At
             * Format: date-time
             * @description When it happened.
             */
            at: string;
            /** Status Code */
            status_code: number | null;
            /**
             * Error
             * @description The latest failure.
             */
            error: string | null;
            /** Milliseconds */
            milliseconds: number;
        };
        /** FieldError */
        FieldError: {
            /**
             * Field
             * @description The place in the request, such as `route.0.after`.
             */
            field: string;
            /**
             * Detail
             * @description What is wrong.
             */
            detail: string;
        };
        /** FleetCause */
        FleetCause: {
            /**
             * Name
             * @description The field at fault, or `base`.
             */
            name: string;
            /**
             * Reason
             * @description What is wrong.
             */
            reason: string;
        };
        /** FleetError */
        FleetError: {
            /** Message */
            message: string;
            /** Errors */
            errors: components["schemas"]["FleetCause"][];
        };
        /** Problem */
        Problem: {
            /**
             * Type
             * @description Always `about:blank`: the status says what kind of error it is.
             * @default about:blank
             */
            type?: string;
            /**
             * Title
             * @description The status in words.
             */
            title: string;
            /** Status */
            status: number;
            /**
             * Detail
             * @description What is wrong.
             * @example time_zone: there is no zone 'Mars/Olympus'
             */
            detail: string;
            /**
             * Errors
             * @description Each field at fault.
             * @default []
             */
            errors?: components["schemas"]["FieldError"][];
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    list_notifications: {
        parameters: {
            query?: {
                /** @description Only those of this type. */
                type?: string | null;
                /** @description Only those of this tenant. */
                tenant?: string | null;
                /** @description Only those that have this topic. */
                topic?: string | null;
                /** @description Only those that have come to this user, even if they were left out. */
                user?: string | null;
                /** @description Only those that this user caused. */
                actor?: string | null;
                /** @description Only those of this group. */
                group?: string | null;
                /** @description Only those that were posted at or after this time. */
                since?: string | null;
                /** @description Only those that were posted before this time. */
                until?: string | null;
                /** @description Only those in this state. */
                state?: components["schemas"]["EventState"] | null;
                /** @description The previous page's `next`. */
                cursor?: string | null;
                /** @description How many items a page has. */
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *           "workflow_url": "https://temporal.example.org/…",
                     *           "type": "comment",
                     *           "tenant": null,
                     *           "data": {
                     *             "who": "Bo",
                     *             "text": "Looks good."
                     *           },
                     *           "url": "https://example.org/posts/1",
                     *           "actor": "7",
                     *           "topic": null,
                     *           "topics": [
                     *             "text"
                     *           ],
                     *           "group": null,
                     *           "created_at": "2027-01-05T09:12:44Z",
                     *           "send_at": "2027-01-05T09:12:44Z",
                     *           "deadline": null,
                     *           "expires_at": null,
                     *           "transactional": false,
                     *           "withdrawn_at": null,
                     *           "state": "scheduled"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_EventSummary_"];
                };
            };
        };
    };
    post_notification: {
        parameters: {
            query?: never;
            header?: {
                /** @description The same key gives the same id. With another body, it is a conflict. */
                "idempotency-key"?: string | null;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "type": "comment",
                 *       "to": [
                 *         "42"
                 *       ],
                 *       "data": {
                 *         "text": "Looks good.",
                 *         "who": "Bo"
                 *       },
                 *       "url": "https://example.org/posts/1"
                 *     }
                 */
                "application/json": components["schemas"]["NewEvent"];
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *       "workflow_url": "https://temporal.example.org/…",
                     *       "warnings": []
                     *     }
                     */
                    "application/json": components["schemas"]["Accepted"];
                };
            };
        };
    };
    get_notification: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The event's id.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                notification_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *       "workflow_url": "https://temporal.example.org/…",
                     *       "type": "comment",
                     *       "tenant": null,
                     *       "data": {
                     *         "who": "Bo",
                     *         "text": "Looks good."
                     *       },
                     *       "url": "https://example.org/posts/1",
                     *       "actor": "7",
                     *       "topic": null,
                     *       "topics": [
                     *         "text"
                     *       ],
                     *       "group": null,
                     *       "created_at": "2027-01-05T09:12:44Z",
                     *       "send_at": "2027-01-05T09:12:44Z",
                     *       "deadline": null,
                     *       "expires_at": null,
                     *       "transactional": false,
                     *       "withdrawn_at": null,
                     *       "state": "scheduled",
                     *       "reply_to": null,
                     *       "headers": null,
                     *       "attachments": [
                     *         {
                     *           "filename": "invoice.pdf",
                     *           "content_type": "application/pdf",
                     *           "size": 48213
                     *         }
                     *       ],
                     *       "routing": false,
                     *       "counts": {
                     *         "email": {
                     *           "sent": 1,
                     *           "waiting": 1
                     *         },
                     *         "inbox": {
                     *           "unread": 2
                     *         }
                     *       }
                     *     }
                     */
                    "application/json": components["schemas"]["NotificationOut"];
                };
            };
        };
    };
    withdraw_notification: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The event's id.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                notification_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    resolve_user: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The event's id.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                notification_id: string;
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    dry_run_notification: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "type": "comment",
                 *       "to": [
                 *         "42"
                 *       ],
                 *       "data": {
                 *         "text": "Looks good.",
                 *         "who": "Bo"
                 *       },
                 *       "url": "https://example.org/posts/1"
                 *     }
                 */
                "application/json": components["schemas"]["NewEvent"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "recipients": 120,
                     *       "reached": 118,
                     *       "complete": true,
                     *       "starts_at": "2027-01-05T09:12:44Z",
                     *       "warnings": [],
                     *       "decisions": [
                     *         {
                     *           "at": "2027-01-05T09:12:44Z",
                     *           "channel": "email",
                     *           "event": "skipped",
                     *           "reason": "no_address",
                     *           "explanation": "they have no email address",
                     *           "count": 2,
                     *           "users": [
                     *             "42",
                     *             "57"
                     *           ]
                     *         }
                     *       ],
                     *       "costs": [
                     *         {
                     *           "channel": "sms",
                     *           "messages": 1,
                     *           "units": 1,
                     *           "unit": "segment",
                     *           "left_today": null
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["DryRun"];
                };
            };
        };
    };
    get_timeline: {
        parameters: {
            query?: {
                /** @description Only this user's. */
                user?: string | null;
                /** @description The previous page's `next`. */
                cursor?: number;
                /** @description How many items a page has. */
                limit?: number;
            };
            header?: never;
            path: {
                /**
                 * @description The event's id.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                notification_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "at": "2027-01-05T09:12:44Z",
                     *           "user": "42",
                     *           "channel": "email",
                     *           "event": "skipped",
                     *           "reason": "already_read",
                     *           "explanation": "they had already read it",
                     *           "detail": null
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_Decision_"];
                };
            };
        };
    };
    get_user_timeline: {
        parameters: {
            query?: {
                /** @description The previous page's `next`. */
                cursor?: string | null;
                /** @description How many items a page has. */
                limit?: number;
            };
            header?: never;
            path: {
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "notification_id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *           "type": "comment",
                     *           "tenant": null,
                     *           "created_at": "2027-01-05T09:12:44Z",
                     *           "workflow_url": "https://temporal.example.org/…",
                     *           "decisions": [
                     *             {
                     *               "at": "2027-01-05T09:12:44Z",
                     *               "user": "42",
                     *               "channel": "email",
                     *               "event": "skipped",
                     *               "reason": "already_read",
                     *               "explanation": "they had already read it",
                     *               "detail": null
                     *             }
                     *           ]
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_Story_"];
                };
            };
        };
    };
    get_coverage: {
        parameters: {
            query?: {
                /** @description Repeat it, or list several with commas. */
                status?: components["schemas"]["Reach"][];
                /** @description `Accept: text/csv` asks for CSV too. */
                format?: ("json" | "csv") | null;
                /** @description The previous page's `next`. */
                cursor?: string | null;
                /** @description How many items a page has. */
                limit?: number;
            };
            header?: never;
            path: {
                /**
                 * @description The event's id.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                notification_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "user": "42",
                     *           "name": "Ada",
                     *           "email": "ada@example.org",
                     *           "status": "not_reached",
                     *           "emailed_at": null,
                     *           "sent_at": null,
                     *           "seen_at": null,
                     *           "acted_at": null,
                     *           "action": null,
                     *           "snoozes": 0,
                     *           "snoozed_until": null,
                     *           "reasons": [
                     *             {
                     *               "channel": "toast",
                     *               "state": "skipped",
                     *               "reason": "no_laptop",
                     *               "explanation": "they own no enrolled laptop"
                     *             }
                     *           ]
                     *         }
                     *       ],
                     *       "next": null,
                     *       "totals": {
                     *         "acted": 112,
                     *         "seen": 31,
                     *         "emailed": 9,
                     *         "sent": 0,
                     *         "not_reached": 1
                     *       },
                     *       "answers": {
                     *         "resolved": 8,
                     *         "restarted": 104
                     *       },
                     *       "snoozed": 12,
                     *       "routing": false,
                     *       "deadline": null,
                     *       "withdrawn_at": null
                     *     }
                     */
                    "application/json": components["schemas"]["Coverage"];
                    /**
                     * @example "user","name","email","status","emailed_at","seen_at","acted_at","action","reasons","sent_at","snoozes","snoozed_until"
                     *     "42","Ada","ada@example.org","not_reached","","","","","","","0",""
                     */
                    "text/csv": string;
                };
            };
        };
    };
    list_users: {
        parameters: {
            query?: {
                /** @description The previous page's `next`. */
                cursor?: string | null;
                /** @description How many items a page has. */
                limit?: number;
                /** @description Only those with this address, in any letter case. */
                email?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "42",
                     *           "email": "ada@example.org",
                     *           "name": "Ada",
                     *           "avatar_url": "https://example.org/ada.png",
                     *           "language": "en",
                     *           "time_zone": "Europe/Warsaw",
                     *           "quiet_hours": null,
                     *           "addresses": {},
                     *           "data": {
                     *             "plan": "team"
                     *           }
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_UserOut_"];
                };
            };
        };
    };
    get_user: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "42",
                     *       "email": "ada@example.org",
                     *       "name": "Ada",
                     *       "avatar_url": "https://example.org/ada.png",
                     *       "language": "en",
                     *       "time_zone": "Europe/Warsaw",
                     *       "quiet_hours": null,
                     *       "addresses": {},
                     *       "data": {
                     *         "plan": "team"
                     *       }
                     *     }
                     */
                    "application/json": components["schemas"]["UserOut"];
                };
            };
        };
    };
    put_user: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "email": "ada@example.org",
                 *       "language": "pl",
                 *       "time_zone": "Europe/Warsaw"
                 *     }
                 */
                "application/json": components["schemas"]["UserIn"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "42",
                     *       "email": "ada@example.org",
                     *       "name": "Ada",
                     *       "avatar_url": "https://example.org/ada.png",
                     *       "language": "en",
                     *       "time_zone": "Europe/Warsaw",
                     *       "quiet_hours": null,
                     *       "addresses": {},
                     *       "data": {
                     *         "plan": "team"
                     *       }
                     *     }
                     */
                    "application/json": components["schemas"]["UserOut"] | components["schemas"]["UserAsSent"];
                };
            };
        };
    };
    delete_user: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    create_user_token: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /** @example {} */
                "application/json": components["schemas"]["TokenRequest"] | null;
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "token": "tu_…",
                     *       "expires_at": "2027-01-05T09:12:44Z"
                     *     }
                     */
                    "application/json": components["schemas"]["UserToken"];
                };
            };
        };
    };
    list_guests: {
        parameters: {
            query: {
                /**
                 * @description Only those with this address, in any letter case.
                 * @example ada@example.org
                 */
                email: string;
                /** @description The previous page's `next`. */
                cursor?: string | null;
                /** @description How many items a page has. */
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "guest:019b76daa8007c3e9f415d2c8e0b7a16",
                     *           "notification_id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *           "email": "ada@example.org",
                     *           "name": "Ada"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_GuestOut_"];
                };
            };
        };
    };
    list_topics: {
        parameters: {
            query?: {
                /** @description The previous page's `next`. */
                cursor?: string | null;
                /** @description How many items a page has. */
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "issue-7",
                     *           "name": "Login fails on Safari",
                     *           "watchers": 12,
                     *           "mutes": 1
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_Topic_"];
                };
            };
        };
    };
    get_topic: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description Your own id for the topic.
                 * @example staff
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "issue-7",
                     *       "name": "Login fails on Safari",
                     *       "watchers": 12,
                     *       "mutes": 1
                     *     }
                     */
                    "application/json": components["schemas"]["Topic"];
                };
            };
        };
    };
    put_topic: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description Your own id for the topic.
                 * @example staff
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "name": "Login fails on Safari"
                 *     }
                 */
                "application/json": components["schemas"]["TopicFields"];
            };
        };
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    delete_topic: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description Your own id for the topic.
                 * @example staff
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    list_subscribers: {
        parameters: {
            query?: {
                /** @description Only what is muted, or only what is not. */
                muted?: boolean | null;
                /** @description The previous page's `next`. */
                cursor?: string | null;
                /** @description How many items a page has. */
                limit?: number;
            };
            header?: never;
            path: {
                /**
                 * @description Your own id for the topic.
                 * @example staff
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "42",
                     *           "watching": false,
                     *           "muted": false
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_Subscriber_"];
                };
            };
        };
    };
    subscribe: {
        parameters: {
            query?: {
                /** @description Only within this tenant. A tenant's token always keeps to its own. */
                tenant?: string | null;
            };
            header?: never;
            path: {
                /**
                 * @description Your own id for the topic.
                 * @example staff
                 */
                topic: string;
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "muted": true
                 *     }
                 */
                "application/json": components["schemas"]["Membership"] | null;
            };
        };
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    unsubscribe: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description Your own id for the topic.
                 * @example staff
                 */
                topic: string;
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    list_user_topics: {
        parameters: {
            query?: {
                /** @description Only what is muted, or only what is not. */
                muted?: boolean | null;
                /** @description The previous page's `next`. */
                cursor?: string | null;
                /** @description How many items a page has. */
                limit?: number;
                /** @description Only within this tenant. A tenant's token always keeps to its own. */
                tenant?: string | null;
            };
            header?: never;
            path: {
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "issue-7",
                     *           "name": "Login fails on Safari",
                     *           "watching": false,
                     *           "muted": false
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_UserTopic_"];
                };
            };
        };
    };
    import_users: {
        parameters: {
            query?: {
                /** @description Subscribes the imported users. */
                topic?: string | null;
                /** @description The heading of the ids. */
                id_column?: string | null;
                /** @description A workbook's sheet, where several have such a table. */
                sheet?: string | null;
                /** @description Says what would change, and stops. */
                dry_run?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example id,email,name,language,time_zone
                 *     42,ada@example.org,Ada,pl,Europe/Warsaw
                 */
                "text/csv": string;
                /** @example {"id": "42", "email": "ada@example.org"} */
                "application/jsonl": string;
                /** @example text */
                "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": string;
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "imported": 1200,
                     *       "created": 1150,
                     *       "updated": 50,
                     *       "failed": 1,
                     *       "errors": [
                     *         {
                     *           "line": 17,
                     *           "field": "time_zone",
                     *           "detail": "there is no zone 'Mars/Olympus'"
                     *         }
                     *       ],
                     *       "ignored_columns": [
                     *         "department"
                     *       ],
                     *       "columns": [
                     *         {
                     *           "heading": "Email Address [Required]",
                     *           "field": "email",
                     *           "note": null
                     *         }
                     *       ],
                     *       "keyed_by": "id",
                     *       "notes": [
                     *         "text"
                     *       ],
                     *       "dry_run": false,
                     *       "changes": null
                     *     }
                     */
                    "application/json": components["schemas"]["Imported"];
                };
            };
        };
    };
    export_user: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "profile": [
                     *         {
                     *           "id": "42",
                     *           "name": "Ada"
                     *         }
                     *       ],
                     *       "topics": [
                     *         {
                     *           "topic": "staff"
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": {
                        [key: string]: {
                            [key: string]: unknown;
                        }[];
                    };
                };
            };
        };
    };
    erase_user: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "rows": {
                     *         "users": 1,
                     *         "receipts": 12
                     *       }
                     *     }
                     */
                    "application/json": components["schemas"]["Erased"];
                };
            };
        };
    };
    get_inbox: {
        parameters: {
            query?: {
                /** @description Only unread items, or with `false` only read ones. */
                unread?: boolean | null;
                /** @description The archive, in place of the inbox. */
                archived?: boolean;
                /** @description The previous page's `next`. */
                cursor?: string | null;
                /** @description How many items a page has. */
                limit?: number;
                /** @description Only within this tenant. A tenant's token always keeps to its own. */
                tenant?: string | null;
                /** @description Only items of this type. It may be repeated. */
                type?: string[] | null;
            };
            header?: never;
            path: {
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *           "notification_id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *           "type": "comment",
                     *           "tenant": null,
                     *           "title": "Bo replied",
                     *           "body": "Looks good.",
                     *           "title_html": "text",
                     *           "body_html": "text",
                     *           "language": "en",
                     *           "direction": "ltr",
                     *           "url": "https://example.org/posts/1",
                     *           "actor": {
                     *             "name": "Bo",
                     *             "avatar_url": "https://example.org/bo.png"
                     *           },
                     *           "data": {
                     *             "thread": 7
                     *           },
                     *           "topic": null,
                     *           "created_at": "2027-01-05T09:12:44Z",
                     *           "read_at": null,
                     *           "archived_at": null,
                     *           "count": 1,
                     *           "actions": [],
                     *           "action": null,
                     *           "acted_at": null,
                     *           "snoozed_until": null,
                     *           "deadline": null,
                     *           "unavailable": false
                     *         }
                     *       ],
                     *       "next": null,
                     *       "unread": 3,
                     *       "language": "en",
                     *       "time_zone": "Europe/Warsaw"
                     *     }
                     */
                    "application/json": components["schemas"]["Inbox"];
                };
            };
        };
    };
    count_unread: {
        parameters: {
            query?: {
                /** @description Only within this tenant. A tenant's token always keeps to its own. */
                tenant?: string | null;
                /** @description Only items of this type. It may be repeated. */
                type?: string[] | null;
            };
            header?: never;
            path: {
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "unread": 3
                     *     }
                     */
                    "application/json": components["schemas"]["Unread"];
                };
            };
        };
    };
    read_all: {
        parameters: {
            query?: {
                /** @description The newest `notification_id` that the user saw. Newer events are left. */
                up_to?: string | null;
                /** @description Only within this tenant. A tenant's token always keeps to its own. */
                tenant?: string | null;
                /** @description Only items of this type. It may be repeated. */
                type?: string[] | null;
            };
            header?: never;
            path: {
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "group": "post-1"
                 *     }
                 */
                "application/json": components["schemas"]["ReadAll"] | null;
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "unread": 3
                     *     }
                     */
                    "application/json": components["schemas"]["Unread"] | components["schemas"]["UnreadAsSent"];
                };
            };
        };
    };
    read_item: {
        parameters: {
            query?: {
                /** @description The newest `notification_id` that the user saw. Newer events are left. */
                up_to?: string | null;
                /** @description Only within this tenant. A tenant's token always keeps to its own. */
                tenant?: string | null;
            };
            header?: never;
            path: {
                /**
                 * @description The inbox item's id.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                item: string;
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "unread": 3
                     *     }
                     */
                    "application/json": components["schemas"]["Unread"] | components["schemas"]["UnreadAsSent"];
                };
            };
        };
    };
    unread_item: {
        parameters: {
            query?: {
                /** @description Only within this tenant. A tenant's token always keeps to its own. */
                tenant?: string | null;
            };
            header?: never;
            path: {
                /**
                 * @description The inbox item's id.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                item: string;
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "unread": 3
                     *     }
                     */
                    "application/json": components["schemas"]["Unread"] | components["schemas"]["UnreadAsSent"];
                };
            };
        };
    };
    archive_item: {
        parameters: {
            query?: {
                /** @description The newest `notification_id` that the user saw. Newer events are left. */
                up_to?: string | null;
                /** @description Only within this tenant. A tenant's token always keeps to its own. */
                tenant?: string | null;
            };
            header?: never;
            path: {
                /**
                 * @description The inbox item's id.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                item: string;
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "unread": 3
                     *     }
                     */
                    "application/json": components["schemas"]["Unread"] | components["schemas"]["UnreadAsSent"];
                };
            };
        };
    };
    unarchive_item: {
        parameters: {
            query?: {
                /** @description Only within this tenant. A tenant's token always keeps to its own. */
                tenant?: string | null;
            };
            header?: never;
            path: {
                /**
                 * @description The inbox item's id.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                item: string;
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "unread": 3
                     *     }
                     */
                    "application/json": components["schemas"]["Unread"] | components["schemas"]["UnreadAsSent"];
                };
            };
        };
    };
    answer_item: {
        parameters: {
            query?: {
                /** @description Only within this tenant. A tenant's token always keeps to its own. */
                tenant?: string | null;
            };
            header?: never;
            path: {
                /**
                 * @description The inbox item's id.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                item: string;
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "action": "acknowledge",
                 *       "notification_id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16"
                 *     }
                 */
                "application/json": components["schemas"]["Answer"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "unread": 3
                     *     }
                     */
                    "application/json": components["schemas"]["Unread"] | components["schemas"]["UnreadAsSent"];
                };
            };
        };
    };
    stream_inbox: {
        parameters: {
            query?: {
                /** @description Only within this tenant. A tenant's token always keeps to its own. */
                tenant?: string | null;
            };
            header?: never;
            path: {
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example event: inbox
                     *     data: {"unread":3}
                     */
                    "text/event-stream": string;
                };
            };
        };
    };
    list_preferences: {
        parameters: {
            query?: {
                /** @description Only within this tenant. A tenant's token always keeps to its own. */
                tenant?: string | null;
            };
            header?: never;
            path: {
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "type": "comment",
                     *           "name": "Replies",
                     *           "category": "Discussions",
                     *           "description": "Someone replies in a thread that you watch.",
                     *           "listed": true,
                     *           "email_mode": "daily",
                     *           "paused_email_mode": null,
                     *           "inbox": true,
                     *           "toast": true,
                     *           "channels": [
                     *             "text"
                     *           ],
                     *           "locked": false
                     *         }
                     *       ],
                     *       "next": null,
                     *       "optional_email": true
                     *     }
                     */
                    "application/json": components["schemas"]["Preferences"];
                };
            };
        };
    };
    put_general_preferences: {
        parameters: {
            query?: {
                /** @description Only within this tenant. A tenant's token always keeps to its own. */
                tenant?: string | null;
            };
            header?: never;
            path: {
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "optional_email": true
                 *     }
                 */
                "application/json": components["schemas"]["GeneralChoice"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "optional_email": true
                     *     }
                     */
                    "application/json": components["schemas"]["GeneralChoice"];
                };
            };
        };
    };
    get_preference: {
        parameters: {
            query?: {
                /** @description Only within this tenant. A tenant's token always keeps to its own. */
                tenant?: string | null;
            };
            header?: never;
            path: {
                /**
                 * @description The type's key.
                 * @example comment
                 */
                type: string;
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "type": "comment",
                     *       "name": "Replies",
                     *       "category": "Discussions",
                     *       "description": "Someone replies in a thread that you watch.",
                     *       "listed": true,
                     *       "email_mode": "daily",
                     *       "paused_email_mode": null,
                     *       "inbox": true,
                     *       "toast": true,
                     *       "channels": [
                     *         "text"
                     *       ],
                     *       "locked": false
                     *     }
                     */
                    "application/json": components["schemas"]["Preference"];
                };
            };
        };
    };
    put_preference: {
        parameters: {
            query?: {
                /** @description Only within this tenant. A tenant's token always keeps to its own. */
                tenant?: string | null;
            };
            header?: never;
            path: {
                /**
                 * @description The type's key.
                 * @example comment
                 */
                type: string;
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "email_mode": "daily",
                 *       "inbox": true,
                 *       "toast": true
                 *     }
                 */
                "application/json": components["schemas"]["Choice"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "type": "comment",
                     *       "name": "Replies",
                     *       "category": "Discussions",
                     *       "description": "Someone replies in a thread that you watch.",
                     *       "listed": true,
                     *       "email_mode": "daily",
                     *       "paused_email_mode": null,
                     *       "inbox": true,
                     *       "toast": true,
                     *       "channels": [
                     *         "text"
                     *       ],
                     *       "locked": false
                     *     }
                     */
                    "application/json": components["schemas"]["Preference"] | components["schemas"]["PreferenceAsSent"];
                };
            };
        };
    };
    list_types: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "name": "Replies",
                     *           "category": null,
                     *           "description": null,
                     *           "listed": true,
                     *           "offer_mute": false,
                     *           "templates": {
                     *             "en": {
                     *               "title": "{{ who }} replied",
                     *               "body": "{{ text }}"
                     *             }
                     *           },
                     *           "format": "text",
                     *           "layout": null,
                     *           "transactional": false,
                     *           "email": true,
                     *           "inbox": true,
                     *           "default_mode": "immediate",
                     *           "mandatory": false,
                     *           "urgent": false,
                     *           "access_url": null,
                     *           "route": null,
                     *           "actions": [],
                     *           "max_snoozes": null,
                     *           "acknowledge": null,
                     *           "group_window": null,
                     *           "channels": {},
                     *           "public_data": [
                     *             "thread"
                     *           ],
                     *           "sample": null,
                     *           "key": "comment",
                     *           "policy": {
                     *             "enabled": true,
                     *             "email_enabled": true,
                     *             "default_mode": "daily",
                     *             "locked": false
                     *           }
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_TypeOut_"];
                };
            };
        };
    };
    put_types: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "comment": {
                 *         "templates": {
                 *           "en": {
                 *             "title": "{{ who }} replied"
                 *           }
                 *         },
                 *         "email": true
                 *       }
                 *     }
                 */
                "application/json": {
                    [key: string]: components["schemas"]["TypeIn"];
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "name": "Replies",
                     *           "category": null,
                     *           "description": null,
                     *           "listed": true,
                     *           "offer_mute": false,
                     *           "templates": {
                     *             "en": {
                     *               "title": "{{ who }} replied",
                     *               "body": "{{ text }}"
                     *             }
                     *           },
                     *           "format": "text",
                     *           "layout": null,
                     *           "transactional": false,
                     *           "email": true,
                     *           "inbox": true,
                     *           "default_mode": "immediate",
                     *           "mandatory": false,
                     *           "urgent": false,
                     *           "access_url": null,
                     *           "route": null,
                     *           "actions": [],
                     *           "max_snoozes": null,
                     *           "acknowledge": null,
                     *           "group_window": null,
                     *           "channels": {},
                     *           "public_data": [
                     *             "thread"
                     *           ],
                     *           "sample": null,
                     *           "key": "comment",
                     *           "policy": {
                     *             "enabled": true,
                     *             "email_enabled": true,
                     *             "default_mode": "daily",
                     *             "locked": false
                     *           }
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_TypeOut_"];
                };
            };
        };
    };
    get_type: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The type's key.
                 * @example comment
                 */
                key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    /** @description For `If-Match` when it is saved. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "Replies",
                     *       "category": null,
                     *       "description": null,
                     *       "listed": true,
                     *       "offer_mute": false,
                     *       "templates": {
                     *         "en": {
                     *           "title": "{{ who }} replied",
                     *           "body": "{{ text }}"
                     *         }
                     *       },
                     *       "format": "text",
                     *       "layout": null,
                     *       "transactional": false,
                     *       "email": true,
                     *       "inbox": true,
                     *       "default_mode": "immediate",
                     *       "mandatory": false,
                     *       "urgent": false,
                     *       "access_url": null,
                     *       "route": null,
                     *       "actions": [],
                     *       "max_snoozes": null,
                     *       "acknowledge": null,
                     *       "group_window": null,
                     *       "channels": {},
                     *       "public_data": [
                     *         "thread"
                     *       ],
                     *       "sample": null,
                     *       "key": "comment",
                     *       "policy": {
                     *         "enabled": true,
                     *         "email_enabled": true,
                     *         "default_mode": "daily",
                     *         "locked": false
                     *       }
                     *     }
                     */
                    "application/json": components["schemas"]["TypeOut"];
                };
            };
        };
    };
    put_type: {
        parameters: {
            query?: never;
            header?: {
                /** @description An `ETag`. Nothing is saved if it has changed since. */
                "if-match"?: string | null;
            };
            path: {
                /**
                 * @description The type's key.
                 * @example comment
                 */
                key: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "templates": {
                 *         "en": {
                 *           "body": "{{ text }}",
                 *           "title": "{{ who }} replied"
                 *         }
                 *       },
                 *       "email": true
                 *     }
                 */
                "application/json": components["schemas"]["TypeIn"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    /** @description For `If-Match` when it is saved. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "Replies",
                     *       "category": null,
                     *       "description": null,
                     *       "listed": true,
                     *       "offer_mute": false,
                     *       "templates": {
                     *         "en": {
                     *           "title": "{{ who }} replied",
                     *           "body": "{{ text }}"
                     *         }
                     *       },
                     *       "format": "text",
                     *       "layout": null,
                     *       "transactional": false,
                     *       "email": true,
                     *       "inbox": true,
                     *       "default_mode": "immediate",
                     *       "mandatory": false,
                     *       "urgent": false,
                     *       "access_url": null,
                     *       "route": null,
                     *       "actions": [],
                     *       "max_snoozes": null,
                     *       "acknowledge": null,
                     *       "group_window": null,
                     *       "channels": {},
                     *       "public_data": [
                     *         "thread"
                     *       ],
                     *       "sample": null,
                     *       "key": "comment",
                     *       "policy": {
                     *         "enabled": true,
                     *         "email_enabled": true,
                     *         "default_mode": "daily",
                     *         "locked": false
                     *       }
                     *     }
                     */
                    "application/json": components["schemas"]["TypeOut"];
                };
            };
        };
    };
    delete_type: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The type's key.
                 * @example comment
                 */
                key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    get_policy: {
        parameters: {
            query?: {
                /** @description That tenant's own policy, over the installation's. */
                tenant?: string | null;
            };
            header?: never;
            path: {
                /**
                 * @description The type's key.
                 * @example comment
                 */
                key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "enabled": true,
                     *       "email_enabled": true,
                     *       "default_mode": "daily",
                     *       "locked": false
                     *     }
                     */
                    "application/json": components["schemas"]["Policy"];
                };
            };
        };
    };
    put_policy: {
        parameters: {
            query?: {
                /** @description That tenant's own policy, over the installation's. */
                tenant?: string | null;
            };
            header?: never;
            path: {
                /**
                 * @description The type's key.
                 * @example comment
                 */
                key: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "enabled": true,
                 *       "email_enabled": true,
                 *       "default_mode": "daily"
                 *     }
                 */
                "application/json": components["schemas"]["Policy"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "enabled": true,
                     *       "email_enabled": true,
                     *       "default_mode": "daily",
                     *       "locked": false
                     *     }
                     */
                    "application/json": components["schemas"]["Policy"];
                };
            };
        };
    };
    delete_tenant_policy: {
        parameters: {
            query: {
                /**
                 * @description That tenant's own policy, over the installation's.
                 * @example acme
                 */
                tenant: string;
            };
            header?: never;
            path: {
                /**
                 * @description The type's key.
                 * @example comment
                 */
                key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    get_brand: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    /** @description For `If-Match` when it is saved. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "Example Forum",
                     *       "logo_url": null,
                     *       "color": "#0b7a5c",
                     *       "footer": null,
                     *       "from": null,
                     *       "reply_to": null
                     *     }
                     */
                    "application/json": components["schemas"]["BrandOut"];
                };
            };
        };
    };
    put_brand: {
        parameters: {
            query?: never;
            header?: {
                /** @description An `ETag`. Nothing is saved if it has changed since. */
                "if-match"?: string | null;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "name": "Example Forum",
                 *       "color": "#0b7a5c"
                 *     }
                 */
                "application/json": components["schemas"]["BrandFields"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    /** @description For `If-Match` when it is saved. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "Example Forum",
                     *       "logo_url": null,
                     *       "color": "#0b7a5c",
                     *       "footer": null,
                     *       "from": null,
                     *       "reply_to": null
                     *     }
                     */
                    "application/json": components["schemas"]["BrandOut"];
                };
            };
        };
    };
    list_layouts: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "key": "default",
                     *           "html": null,
                     *           "mjml": null
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_LayoutOut_"];
                };
            };
        };
    };
    get_layout: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The layout's key. `default` serves every type that names no other.
                 * @example comment
                 */
                key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    /** @description For `If-Match` when it is saved. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "key": "default",
                     *       "html": null,
                     *       "mjml": null
                     *     }
                     */
                    "application/json": components["schemas"]["LayoutOut"];
                };
            };
        };
    };
    put_layout: {
        parameters: {
            query?: never;
            header?: {
                /** @description An `ETag`. Nothing is saved if it has changed since. */
                "if-match"?: string | null;
            };
            path: {
                /**
                 * @description The layout's key. `default` serves every type that names no other.
                 * @example comment
                 */
                key: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "html": "<h2>{{ brand.name }}</h2>{{ content }}<p>{{ footer }}</p>"
                 *     }
                 */
                "application/json": components["schemas"]["LayoutIn"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    /** @description For `If-Match` when it is saved. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "key": "default",
                     *       "html": null,
                     *       "mjml": null
                     *     }
                     */
                    "application/json": components["schemas"]["LayoutOut"];
                };
            };
        };
    };
    delete_layout: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The layout's key. `default` serves every type that names no other.
                 * @example comment
                 */
                key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    list_tenants: {
        parameters: {
            query?: {
                /** @description The previous page's `next`. */
                cursor?: string | null;
                /** @description How many items a page has. */
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "acme",
                     *           "name": "Acme",
                     *           "brand": {
                     *             "name": "Example Forum",
                     *             "logo_url": null,
                     *             "color": null,
                     *             "footer": null,
                     *             "from": null,
                     *             "reply_to": null
                     *           },
                     *           "layout": null
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_TenantOut_"];
                };
            };
        };
    };
    get_tenant: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description Your own id for the tenant.
                 * @example acme
                 */
                tenant_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    /** @description For `If-Match` when it is saved. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "acme",
                     *       "name": "Acme",
                     *       "brand": {
                     *         "name": "Example Forum",
                     *         "logo_url": null,
                     *         "color": null,
                     *         "footer": null,
                     *         "from": null,
                     *         "reply_to": null
                     *       },
                     *       "layout": null
                     *     }
                     */
                    "application/json": components["schemas"]["TenantOut"];
                };
            };
        };
    };
    put_tenant: {
        parameters: {
            query?: never;
            header?: {
                /** @description An `ETag`. Nothing is saved if it has changed since. */
                "if-match"?: string | null;
            };
            path: {
                /**
                 * @description Your own id for the tenant.
                 * @example acme
                 */
                tenant_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "name": "Acme",
                 *       "brand": {
                 *         "color": "#b4232c"
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["TenantIn"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    /** @description For `If-Match` when it is saved. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "acme",
                     *       "name": "Acme",
                     *       "brand": {
                     *         "name": "Example Forum",
                     *         "logo_url": null,
                     *         "color": null,
                     *         "footer": null,
                     *         "from": null,
                     *         "reply_to": null
                     *       },
                     *       "layout": null
                     *     }
                     */
                    "application/json": components["schemas"]["TenantOut"];
                };
            };
        };
    };
    delete_tenant: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description Your own id for the tenant.
                 * @example acme
                 */
                tenant_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    put_content: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "layouts": {
                 *         "plain": {
                 *           "html": "{{ content }}<hr>{{ footer }}"
                 *         }
                 *       },
                 *       "types": {
                 *         "news": {
                 *           "layout": "plain",
                 *           "templates": {
                 *             "en": {
                 *               "title": "News"
                 *             }
                 *           }
                 *         }
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["ContentIn"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "changes": {
                     *         "brand": null,
                     *         "layouts": {
                     *           "plain": "created"
                     *         },
                     *         "types": {
                     *           "comment": "unchanged"
                     *         }
                     *       },
                     *       "types": [
                     *         {
                     *           "name": "Replies",
                     *           "category": null,
                     *           "description": null,
                     *           "listed": true,
                     *           "offer_mute": false,
                     *           "templates": {
                     *             "en": {
                     *               "title": "{{ who }} replied",
                     *               "body": "{{ text }}"
                     *             }
                     *           },
                     *           "format": "text",
                     *           "layout": null,
                     *           "transactional": false,
                     *           "email": true,
                     *           "inbox": true,
                     *           "default_mode": "immediate",
                     *           "mandatory": false,
                     *           "urgent": false,
                     *           "access_url": null,
                     *           "route": null,
                     *           "actions": [],
                     *           "max_snoozes": null,
                     *           "acknowledge": null,
                     *           "group_window": null,
                     *           "channels": {},
                     *           "public_data": [
                     *             "thread"
                     *           ],
                     *           "sample": null,
                     *           "key": "comment",
                     *           "policy": {
                     *             "enabled": true,
                     *             "email_enabled": true,
                     *             "default_mode": "daily",
                     *             "locked": false
                     *           }
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["SavedContent"];
                };
            };
        };
    };
    list_user_digests: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "key": "daily:42:2027-01-06",
                     *           "user": "42",
                     *           "mode": "daily",
                     *           "due_at": "2027-01-06T07:00:00Z",
                     *           "count": 4,
                     *           "tenant": null
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_Waiting_"];
                };
            };
        };
    };
    send_digest_now: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
                /**
                 * @description The digest's key.
                 * @example daily:42:2026-10-04
                 */
                key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /** @example {} */
                    "application/json": unknown;
                };
            };
        };
    };
    list_digests: {
        parameters: {
            query?: {
                /** @description Only those whose time has passed. */
                overdue?: boolean;
                /** @description The previous page's `next`. */
                cursor?: string | null;
                /** @description How many items a page has. */
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "key": "daily:42:2027-01-06",
                     *           "user": "42",
                     *           "mode": "daily",
                     *           "due_at": "2027-01-06T07:00:00Z",
                     *           "count": 4,
                     *           "tenant": null
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_Waiting_"];
                };
            };
        };
    };
    get_digest_period: {
        parameters: {
            query?: {
                /** @description An IANA zone. */
                time_zone?: string;
                /** @description The kind of digest. */
                mode?: "daily" | "weekly";
                /** @description Now, if it is left out. */
                at?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "key_date": "2027-01-06",
                     *       "starts_at": "2027-01-05T07:00:00Z",
                     *       "ends_at": "2027-01-06T07:00:00Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Period"];
                };
            };
        };
    };
    list_deliveries: {
        parameters: {
            query?: {
                /** @description Only this user's. */
                user?: string | null;
                /** @description Only those with this status. */
                status?: components["schemas"]["Status"] | null;
                /** @description The event's id. */
                notification_id?: string | null;
                /** @description A channel's name. */
                channel?: string | null;
                /** @description Only those of this tenant. */
                tenant?: string | null;
                /** @description The previous page's `next`. */
                cursor?: string | null;
                /** @description How many items a page has. */
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *           "key": "daily:42:2026-10-04",
                     *           "user": "42",
                     *           "notification_id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *           "tenant": null,
                     *           "channel": "email",
                     *           "mode": "daily",
                     *           "status": "pending",
                     *           "attempts": 0,
                     *           "next_attempt_at": null,
                     *           "resume_until": null,
                     *           "reason": null,
                     *           "error": null,
                     *           "provider": "primary",
                     *           "provider_id": null,
                     *           "created_at": "2027-01-05T09:12:44Z",
                     *           "sent_at": null,
                     *           "bounced_at": null
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_DeliveryOut_"];
                };
            };
        };
    };
    send_test_email: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "user": "42",
                 *       "channel": "email"
                 *     }
                 */
                "application/json": components["schemas"]["TestSend"];
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *       "key": "daily:42:2026-10-04",
                     *       "user": "42",
                     *       "notification_id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *       "tenant": null,
                     *       "channel": "email",
                     *       "mode": "daily",
                     *       "status": "pending",
                     *       "attempts": 0,
                     *       "next_attempt_at": null,
                     *       "resume_until": null,
                     *       "reason": null,
                     *       "error": null,
                     *       "provider": "primary",
                     *       "provider_id": null,
                     *       "created_at": "2027-01-05T09:12:44Z",
                     *       "sent_at": null,
                     *       "bounced_at": null
                     *     }
                     */
                    "application/json": components["schemas"]["DeliveryOut"];
                };
            };
        };
    };
    retry_deliveries: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "user": "42",
                 *       "notification_id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16"
                 *     }
                 */
                "application/json": components["schemas"]["RetryFilter"] | null;
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "retried": 12
                     *     }
                     */
                    "application/json": components["schemas"]["Retried"];
                };
            };
        };
    };
    get_delivery: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The delivery's id.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                delivery_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *       "key": "daily:42:2026-10-04",
                     *       "user": "42",
                     *       "notification_id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *       "tenant": null,
                     *       "channel": "email",
                     *       "mode": "daily",
                     *       "status": "pending",
                     *       "attempts": 0,
                     *       "next_attempt_at": null,
                     *       "resume_until": null,
                     *       "reason": null,
                     *       "error": null,
                     *       "provider": "primary",
                     *       "provider_id": null,
                     *       "created_at": "2027-01-05T09:12:44Z",
                     *       "sent_at": null,
                     *       "bounced_at": null
                     *     }
                     */
                    "application/json": components["schemas"]["DeliveryOut"];
                };
            };
        };
    };
    retry_delivery: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The delivery's id.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                delivery_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *       "key": "daily:42:2026-10-04",
                     *       "user": "42",
                     *       "notification_id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *       "tenant": null,
                     *       "channel": "email",
                     *       "mode": "daily",
                     *       "status": "pending",
                     *       "attempts": 0,
                     *       "next_attempt_at": null,
                     *       "resume_until": null,
                     *       "reason": null,
                     *       "error": null,
                     *       "provider": "primary",
                     *       "provider_id": null,
                     *       "created_at": "2027-01-05T09:12:44Z",
                     *       "sent_at": null,
                     *       "bounced_at": null
                     *     }
                     */
                    "application/json": components["schemas"]["DeliveryOut"];
                };
            };
        };
    };
    list_providers: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "name": "primary",
                     *           "channel": "email",
                     *           "held_since": null,
                     *           "probe_at": null,
                     *           "paused_until": null,
                     *           "error": null
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_ProviderOut_"];
                };
            };
        };
    };
    list_channels: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "name": "email",
                     *           "label": "Email"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_ChannelOut_"];
                };
            };
        };
    };
    list_suppressions: {
        parameters: {
            query?: {
                /** @description A channel's name. */
                channel?: string;
                /** @description An address, or how it starts. */
                prefix?: string;
                /** @description The previous page's `next`. */
                cursor?: string;
                /** @description How many items a page has. */
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "address": "ada@example.org",
                     *           "channel": "email",
                     *           "reason": "bounced",
                     *           "explanation": null,
                     *           "delivery_id": null,
                     *           "created_at": "2027-01-05T09:12:44Z"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_SuppressionOut_"];
                };
            };
        };
    };
    suppress_address: {
        parameters: {
            query?: {
                /** @description A channel's name. */
                channel?: string;
            };
            header?: never;
            path: {
                /**
                 * @description An address on the channel.
                 * @example ada@example.org
                 */
                address: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "address": "ada@example.org",
                     *       "channel": "email",
                     *       "reason": "bounced",
                     *       "explanation": null,
                     *       "delivery_id": null,
                     *       "created_at": "2027-01-05T09:12:44Z"
                     *     }
                     */
                    "application/json": components["schemas"]["SuppressionOut"];
                };
            };
        };
    };
    lift_suppression: {
        parameters: {
            query?: {
                /** @description A channel's name. */
                channel?: string;
            };
            header?: never;
            path: {
                /**
                 * @description An address on the channel.
                 * @example ada@example.org
                 */
                address: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    receive_callback: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example email */
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "type": "email.bounced",
                 *       "data": {
                 *         "email_id": "4ef9a417"
                 *       }
                 *     }
                 */
                "application/json": Record<string, never>;
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "received": true,
                     *       "results": [
                     *         "recorded"
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["CallbackOut"];
                };
            };
        };
    };
    receive_resend_event: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "type": "email.bounced",
                 *       "data": {
                 *         "email_id": "4ef9a417"
                 *       }
                 *     }
                 */
                "application/json": Record<string, never>;
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "received": true
                     *     }
                     */
                    "application/json": components["schemas"]["Received"];
                };
            };
        };
    };
    list_hosts: {
        parameters: {
            query?: {
                /** @description Only this user's. */
                owner?: string | null;
                /** @description The previous page's `next`. */
                cursor?: number | null;
                /** @description How many items a page has. */
                limit?: number;
                /** @description Only hosts with this hardware UUID, in any letter case. */
                hardware_uuid?: string | null;
                /** @description Only hosts with this serial, in any letter case. */
                hardware_serial?: string | null;
                /** @description Only hosts with a conflict, or only those with none. */
                conflict?: boolean | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": 1,
                     *           "source": "enrolled",
                     *           "fleet_id": null,
                     *           "hardware_uuid": "5A1F0C7E-2B44-4D0A-9E63-7C1D8B2F4A90",
                     *           "hardware_serial": "C02XK1ABJG5H",
                     *           "hostname": "ada-laptop",
                     *           "platform": "darwin",
                     *           "owner": "42",
                     *           "owner_by_hand": false,
                     *           "agent": null,
                     *           "conflict": null,
                     *           "no_toasts_reason": null,
                     *           "scripts_enabled": true,
                     *           "seen_at": "2027-01-05T09:12:44Z"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_HostOut_"];
                };
            };
        };
    };
    import_owners: {
        parameters: {
            query?: {
                /** @description A workbook's sheet, where several have such a table. */
                sheet?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example serial,owner
                 *     C02XK1ABJG5H,ada@example.org
                 */
                "text/csv": string;
                /** @example text */
                "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": string;
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "matched": 1,
                     *       "changed": 1,
                     *       "failed": 1,
                     *       "errors": [
                     *         {
                     *           "line": 17,
                     *           "field": "time_zone",
                     *           "detail": "there is no zone 'Mars/Olympus'"
                     *         }
                     *       ],
                     *       "ignored_columns": [
                     *         "text"
                     *       ],
                     *       "notes": [
                     *         "text"
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["OwnersImported"];
                };
            };
        };
    };
    get_host: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The host's id.
                 * @example 1
                 */
                host_id: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": 1,
                     *       "source": "enrolled",
                     *       "fleet_id": null,
                     *       "hardware_uuid": "5A1F0C7E-2B44-4D0A-9E63-7C1D8B2F4A90",
                     *       "hardware_serial": "C02XK1ABJG5H",
                     *       "hostname": "ada-laptop",
                     *       "platform": "darwin",
                     *       "owner": "42",
                     *       "owner_by_hand": false,
                     *       "agent": null,
                     *       "conflict": null,
                     *       "no_toasts_reason": null,
                     *       "scripts_enabled": true,
                     *       "seen_at": "2027-01-05T09:12:44Z"
                     *     }
                     */
                    "application/json": components["schemas"]["HostOut"];
                };
            };
        };
    };
    delete_host: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The host's id.
                 * @example 1
                 */
                host_id: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    change_host: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The host's id.
                 * @example 1
                 */
                host_id: number;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "owner": "42",
                 *       "scripts_enabled": true
                 *     }
                 */
                "application/json": components["schemas"]["HostChange"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": 1,
                     *       "source": "enrolled",
                     *       "fleet_id": null,
                     *       "hardware_uuid": "5A1F0C7E-2B44-4D0A-9E63-7C1D8B2F4A90",
                     *       "hardware_serial": "C02XK1ABJG5H",
                     *       "hostname": "ada-laptop",
                     *       "platform": "darwin",
                     *       "owner": "42",
                     *       "owner_by_hand": false,
                     *       "agent": null,
                     *       "conflict": null,
                     *       "no_toasts_reason": null,
                     *       "scripts_enabled": true,
                     *       "seen_at": "2027-01-05T09:12:44Z"
                     *     }
                     */
                    "application/json": components["schemas"]["HostOut"] | components["schemas"]["HostAsSent"];
                };
            };
        };
    };
    settle_host_conflict: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The host's id.
                 * @example 1
                 */
                host_id: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    list_host_activities: {
        parameters: {
            query?: {
                /** @description The previous page's `next`. */
                cursor?: number | null;
                /** @description How many items a page has. */
                limit?: number;
            };
            header?: never;
            path: {
                /**
                 * @description The host's id.
                 * @example 1
                 */
                host_id: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": 1,
                     *           "created_at": "2027-01-05T09:12:44Z",
                     *           "kind": "message",
                     *           "notification_uuid": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *           "execution_id": "019b76da-b3f0-7d21-8a6e-04c9f17be352",
                     *           "text": "The toast was displayed."
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_Activity_"];
                };
            };
        };
    };
    sync_fleet: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "hosts": 1,
                     *       "added": 1,
                     *       "removed": 1,
                     *       "without_owner": 1,
                     *       "users_created": 1
                     *     }
                     */
                    "application/json": components["schemas"]["FleetSynced"];
                };
            };
        };
    };
    take_failing_policy: {
        parameters: {
            query?: {
                /** @description `TOCSIN_FLEET_WEBHOOK_SECRET`. */
                token?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "policy": {
                 *         "id": 1,
                 *         "name": "FileVault is on"
                 *       },
                 *       "hosts": [
                 *         {
                 *           "id": 1
                 *         }
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["FailingPolicy"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "created": 1
                     *     }
                     */
                    "application/json": components["schemas"]["PolicyToasts"];
                };
            };
        };
    };
    list_toasts: {
        parameters: {
            query?: {
                /** @description The previous page's `next`. */
                cursor?: number | null;
                /** @description How many items a page has. */
                limit?: number;
            };
            header?: never;
            path: {
                /**
                 * @description The host's id.
                 * @example 1
                 */
                host_id: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "uuid": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *           "workflow_url": "https://temporal.example.org/…",
                     *           "id": 1,
                     *           "host_id": 1,
                     *           "kind": "message",
                     *           "payload": {
                     *             "title": "Restart tonight"
                     *           },
                     *           "status": "pending",
                     *           "attempt_count": 0,
                     *           "next_attempt_at": null,
                     *           "execution_id": null,
                     *           "last_exit_code": null,
                     *           "last_reason": null,
                     *           "displayed_at": null,
                     *           "acted_at": null,
                     *           "action": null,
                     *           "expires_at": null,
                     *           "created_at": "2027-01-05T09:12:44Z",
                     *           "updated_at": "2027-01-05T09:12:44Z",
                     *           "state": {},
                     *           "item_statuses": {},
                     *           "notification_id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_ToastOut_"];
                };
            };
        };
    };
    post_toast: {
        parameters: {
            query?: never;
            header?: {
                /** @description The same key gives the same id. With another body, it is a conflict. */
                "idempotency-key"?: string | null;
            };
            path: {
                /**
                 * @description The host's id.
                 * @example 1
                 */
                host_id: number;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "kind": "message",
                 *       "payload": {
                 *         "title": "Restart tonight"
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["NewToast"];
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "uuid": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *       "workflow_url": "https://temporal.example.org/…"
                     *     }
                     */
                    "application/json": components["schemas"]["ToastAccepted"];
                };
            };
        };
    };
    list_all_toasts: {
        parameters: {
            query?: {
                /** @description Only those of this kind. */
                kind?: string | null;
                /** @description Only those with this status. */
                status?: ("pending" | "dispatched" | "displayed" | "failed" | "expired" | "acted") | null;
                /** @description Only those on the hosts that this user owns. */
                owner?: string | null;
                /** @description The previous page's `next`. */
                cursor?: number | null;
                /** @description How many items a page has. */
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "uuid": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *           "workflow_url": "https://temporal.example.org/…",
                     *           "id": 1,
                     *           "host_id": 1,
                     *           "kind": "message",
                     *           "payload": {
                     *             "title": "Restart tonight"
                     *           },
                     *           "status": "pending",
                     *           "attempt_count": 0,
                     *           "next_attempt_at": null,
                     *           "execution_id": null,
                     *           "last_exit_code": null,
                     *           "last_reason": null,
                     *           "displayed_at": null,
                     *           "acted_at": null,
                     *           "action": null,
                     *           "expires_at": null,
                     *           "created_at": "2027-01-05T09:12:44Z",
                     *           "updated_at": "2027-01-05T09:12:44Z",
                     *           "state": {},
                     *           "item_statuses": {},
                     *           "notification_id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_ToastOut_"];
                };
            };
        };
    };
    get_toast: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The toast's uuid.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                uuid: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "uuid": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *       "workflow_url": "https://temporal.example.org/…",
                     *       "id": 1,
                     *       "host_id": 1,
                     *       "kind": "message",
                     *       "payload": {
                     *         "title": "Restart tonight"
                     *       },
                     *       "status": "pending",
                     *       "attempt_count": 0,
                     *       "next_attempt_at": null,
                     *       "execution_id": null,
                     *       "last_exit_code": null,
                     *       "last_reason": null,
                     *       "displayed_at": null,
                     *       "acted_at": null,
                     *       "action": null,
                     *       "expires_at": null,
                     *       "created_at": "2027-01-05T09:12:44Z",
                     *       "updated_at": "2027-01-05T09:12:44Z",
                     *       "state": {},
                     *       "item_statuses": {},
                     *       "notification_id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16"
                     *     }
                     */
                    "application/json": components["schemas"]["ToastOut"];
                };
            };
        };
    };
    cancel_toast: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The toast's uuid.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                uuid: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    redispatch_toast: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The toast's uuid.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                uuid: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "payload": {
                 *         "title": "Restart tonight"
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["Redispatch"];
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "uuid": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *       "workflow_url": "https://temporal.example.org/…",
                     *       "id": 1,
                     *       "host_id": 1,
                     *       "kind": "message",
                     *       "payload": {
                     *         "title": "Restart tonight"
                     *       },
                     *       "status": "pending",
                     *       "attempt_count": 0,
                     *       "next_attempt_at": null,
                     *       "execution_id": null,
                     *       "last_exit_code": null,
                     *       "last_reason": null,
                     *       "displayed_at": null,
                     *       "acted_at": null,
                     *       "action": null,
                     *       "expires_at": null,
                     *       "created_at": "2027-01-05T09:12:44Z",
                     *       "updated_at": "2027-01-05T09:12:44Z",
                     *       "state": {},
                     *       "item_statuses": {},
                     *       "notification_id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16"
                     *     }
                     */
                    "application/json": components["schemas"]["ToastOut"] | components["schemas"]["ToastAsSent"];
                };
            };
        };
    };
    set_item_status: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The toast's uuid.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                uuid: string;
                /**
                 * @description The item's name.
                 * @example Firefox
                 */
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "status": "installing"
                 *     }
                 */
                "application/json": components["schemas"]["ItemChange"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "uuid": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *       "workflow_url": "https://temporal.example.org/…",
                     *       "id": 1,
                     *       "host_id": 1,
                     *       "kind": "message",
                     *       "payload": {
                     *         "title": "Restart tonight"
                     *       },
                     *       "status": "pending",
                     *       "attempt_count": 0,
                     *       "next_attempt_at": null,
                     *       "execution_id": null,
                     *       "last_exit_code": null,
                     *       "last_reason": null,
                     *       "displayed_at": null,
                     *       "acted_at": null,
                     *       "action": null,
                     *       "expires_at": null,
                     *       "created_at": "2027-01-05T09:12:44Z",
                     *       "updated_at": "2027-01-05T09:12:44Z",
                     *       "state": {},
                     *       "item_statuses": {},
                     *       "notification_id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16"
                     *     }
                     */
                    "application/json": components["schemas"]["ToastOut"] | components["schemas"]["ToastAsSent"];
                };
            };
        };
    };
    list_keys: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *           "name": "forum",
                     *           "prefix": "tk_Zm9y",
                     *           "scopes": [
                     *             "send",
                     *             "read"
                     *           ],
                     *           "created_at": "2027-01-05T09:12:44Z",
                     *           "revoked_at": null
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_Key_"];
                };
            };
        };
    };
    create_key: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "name": "forum",
                 *       "scopes": [
                 *         "send",
                 *         "read"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["NewKey"];
            };
        };
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *       "name": "forum",
                     *       "scopes": [
                     *         "send",
                     *         "read"
                     *       ],
                     *       "key": "tk_…"
                     *     }
                     */
                    "application/json": components["schemas"]["CreatedKey"];
                };
            };
        };
    };
    revoke_key: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The key's id, not the key itself.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                key_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    get_signing_secret: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "secret": "whsec_…"
                     *     }
                     */
                    "application/json": components["schemas"]["SigningSecret"];
                };
            };
        };
    };
    list_audit_log: {
        parameters: {
            query?: {
                /** @description The previous page's `next`. */
                cursor?: number | null;
                /** @description How many items a page has. */
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": 1,
                     *           "at": "2027-01-05T09:12:44Z",
                     *           "key_id": null,
                     *           "key_name": "ops",
                     *           "via": "api",
                     *           "action": "policy.changed",
                     *           "summary": "Changed the policy of comment (enabled: no)"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_AuditEntry_"];
                };
            };
        };
    };
    list_webhooks: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *           "url": "https://example.org/hooks/tocsin",
                     *           "header_names": [
                     *             "Authorization"
                     *           ],
                     *           "events": [
                     *             "acted",
                     *             "email.*"
                     *           ],
                     *           "description": "Help desk",
                     *           "enabled": true,
                     *           "gone_at": null,
                     *           "error": null,
                     *           "created_at": "2027-01-05T09:12:44Z"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_EndpointOut_"];
                };
            };
        };
    };
    create_webhook: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "url": "https://example.org/hooks/tocsin",
                 *       "events": [
                 *         "acted",
                 *         "email.*"
                 *       ],
                 *       "description": "Help desk",
                 *       "enabled": true
                 *     }
                 */
                "application/json": components["schemas"]["NewEndpoint"];
            };
        };
        responses: {
            /** @description Created */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *       "url": "https://example.org/hooks/tocsin",
                     *       "header_names": [
                     *         "Authorization"
                     *       ],
                     *       "events": [
                     *         "acted",
                     *         "email.*"
                     *       ],
                     *       "description": "Help desk",
                     *       "enabled": true,
                     *       "gone_at": null,
                     *       "error": null,
                     *       "created_at": "2027-01-05T09:12:44Z",
                     *       "secret": "whsec_…"
                     *     }
                     */
                    "application/json": components["schemas"]["CreatedEndpoint"];
                };
            };
        };
    };
    list_webhook_messages: {
        parameters: {
            query?: {
                /** @description The endpoint's id. */
                endpoint_id?: string | null;
                /** @description Only those with this status. */
                status?: components["schemas"]["MessageStatus"] | null;
                /** @description Only this type of event, such as `email.failed`. */
                type?: string | null;
                /** @description The previous page's `next`. */
                cursor?: string | null;
                /** @description How many items a page has. */
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *           "endpoint_id": null,
                     *           "origin": "https://example.org",
                     *           "type": "webhook.test",
                     *           "body": {
                     *             "type": "webhook.test",
                     *             "timestamp": "2027-01-05T09:12:44Z",
                     *             "data": {}
                     *           },
                     *           "status": "pending",
                     *           "attempts": [
                     *             {
                     *               "at": "2027-01-05T09:12:44Z",
                     *               "status_code": null,
                     *               "error": null,
                     *               "milliseconds": 1
                     *             }
                     *           ],
                     *           "next_attempt_at": null,
                     *           "created_at": "2027-01-05T09:12:44Z"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["Page_MessageOut_"];
                };
            };
        };
    };
    get_webhook_message: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The message's id.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                message_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *       "endpoint_id": null,
                     *       "origin": "https://example.org",
                     *       "type": "webhook.test",
                     *       "body": {
                     *         "type": "webhook.test",
                     *         "timestamp": "2027-01-05T09:12:44Z",
                     *         "data": {}
                     *       },
                     *       "status": "pending",
                     *       "attempts": [
                     *         {
                     *           "at": "2027-01-05T09:12:44Z",
                     *           "status_code": null,
                     *           "error": null,
                     *           "milliseconds": 1
                     *         }
                     *       ],
                     *       "next_attempt_at": null,
                     *       "created_at": "2027-01-05T09:12:44Z"
                     *     }
                     */
                    "application/json": components["schemas"]["MessageOut"];
                };
            };
        };
    };
    resend_webhook_message: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The message's id.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                message_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *       "endpoint_id": null,
                     *       "origin": "https://example.org",
                     *       "type": "webhook.test",
                     *       "body": {
                     *         "type": "webhook.test",
                     *         "timestamp": "2027-01-05T09:12:44Z",
                     *         "data": {}
                     *       },
                     *       "status": "pending",
                     *       "attempts": [
                     *         {
                     *           "at": "2027-01-05T09:12:44Z",
                     *           "status_code": null,
                     *           "error": null,
                     *           "milliseconds": 1
                     *         }
                     *       ],
                     *       "next_attempt_at": null,
                     *       "created_at": "2027-01-05T09:12:44Z"
                     *     }
                     */
                    "application/json": components["schemas"]["MessageOut"];
                };
            };
        };
    };
    get_webhook: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The endpoint's id.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                endpoint_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *       "url": "https://example.org/hooks/tocsin",
                     *       "header_names": [
                     *         "Authorization"
                     *       ],
                     *       "events": [
                     *         "acted",
                     *         "email.*"
                     *       ],
                     *       "description": "Help desk",
                     *       "enabled": true,
                     *       "gone_at": null,
                     *       "error": null,
                     *       "created_at": "2027-01-05T09:12:44Z"
                     *     }
                     */
                    "application/json": components["schemas"]["EndpointOut"];
                };
            };
        };
    };
    delete_webhook: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The endpoint's id.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                endpoint_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    change_webhook: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The endpoint's id.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                endpoint_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "url": "https://example.org/hooks/tocsin",
                 *       "events": [
                 *         "acted",
                 *         "email.*"
                 *       ],
                 *       "description": "Help desk",
                 *       "enabled": true
                 *     }
                 */
                "application/json": components["schemas"]["EndpointChange"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *       "url": "https://example.org/hooks/tocsin",
                     *       "header_names": [
                     *         "Authorization"
                     *       ],
                     *       "events": [
                     *         "acted",
                     *         "email.*"
                     *       ],
                     *       "description": "Help desk",
                     *       "enabled": true,
                     *       "gone_at": null,
                     *       "error": null,
                     *       "created_at": "2027-01-05T09:12:44Z"
                     *     }
                     */
                    "application/json": components["schemas"]["EndpointOut"];
                };
            };
        };
    };
    send_test_webhook: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The endpoint's id.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                endpoint_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *       "endpoint_id": null,
                     *       "origin": "https://example.org",
                     *       "type": "webhook.test",
                     *       "body": {
                     *         "type": "webhook.test",
                     *         "timestamp": "2027-01-05T09:12:44Z",
                     *         "data": {}
                     *       },
                     *       "status": "pending",
                     *       "attempts": [
                     *         {
                     *           "at": "2027-01-05T09:12:44Z",
                     *           "status_code": null,
                     *           "error": null,
                     *           "milliseconds": 1
                     *         }
                     *       ],
                     *       "next_attempt_at": null,
                     *       "created_at": "2027-01-05T09:12:44Z"
                     *     }
                     */
                    "application/json": components["schemas"]["MessageOut"];
                };
            };
        };
    };
    list_push_subscriptions: {
        parameters: {
            query?: {
                /** @description The id of the asking browser's own. */
                kept?: string | null;
                /** @description Only within this tenant. A tenant's token always keeps to its own. */
                tenant?: string | null;
            };
            header?: never;
            path: {
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *           "label": "Firefox",
                     *           "created_at": "2027-01-05T09:12:44Z"
                     *         }
                     *       ],
                     *       "next": null,
                     *       "public_key": null,
                     *       "tenant": null,
                     *       "is_theirs": false
                     *     }
                     */
                    "application/json": components["schemas"]["Subscriptions"];
                };
            };
        };
    };
    add_push_subscription: {
        parameters: {
            query?: {
                /** @description Only within this tenant. A tenant's token always keeps to its own. */
                tenant?: string | null;
            };
            header?: never;
            path: {
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "endpoint": "https://updates.push.services.mozilla.com/wpush/v2/sample",
                 *       "keys": {
                 *         "p256dh": "BKIStuyvqdeEZBNPfPHApSy9chLeSYwx9Fc22dCVWxqkuLzWqMmbxWGCOVX0ZU4BhVKveb3TkKyx3oC3KVblPcQ",
                 *         "auth": "2nN_glRBbumuLKveLf22nw"
                 *       }
                 *     }
                 */
                "application/json": {
                    [key: string]: unknown;
                };
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "019b76da-a800-7c3e-9f41-5d2c8e0b7a16",
                     *       "label": "Firefox",
                     *       "created_at": "2027-01-05T09:12:44Z"
                     *     }
                     */
                    "application/json": components["schemas"]["SubscriptionOut"] | components["schemas"]["SubscriptionAsSent"];
                };
            };
        };
    };
    remove_push_subscriptions: {
        parameters: {
            query?: {
                /** @description Only within this tenant. A tenant's token always keeps to its own. */
                tenant?: string | null;
            };
            header?: never;
            path: {
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    remove_push_subscription: {
        parameters: {
            query?: {
                /** @description Only within this tenant. A tenant's token always keeps to its own. */
                tenant?: string | null;
            };
            header?: never;
            path: {
                /**
                 * @description The subscription's id.
                 * @example 019b76da-a800-7c3e-9f41-5d2c8e0b7a16
                 */
                subscription_id: string;
                /**
                 * @description Your own id for the user.
                 * @example 42
                 */
                user_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
}
