ALTER TABLE "audit_entry" DISABLE TRIGGER append_only;
ALTER TABLE "event" DISABLE TRIGGER append_only;
ALTER TABLE "retraction" DISABLE TRIGGER append_only;

-- The audit log kept each webhook's address, which may hold a token. It now keeps only the host.
UPDATE "audit_entry"
SET "details" = (("details"::jsonb - 'url') || jsonb_build_object('host', substring("details"->>'url' FROM '//(\[[^]]*\]|[^/:]*)')))::json
WHERE "action" = 'webhook.add' AND "details"->>'url' IS NOT NULL;

-- Version 0.1.0 wrote UTC times with no offset, and a server in another zone took them for its own.
-- A backup that is being restored came from a server whose zone is not known, so its rows stay as they are.
DO $$
DECLARE
    zone text := (SELECT reset_val FROM pg_settings WHERE name = 'TimeZone');
    target text;
BEGIN
    IF zone IN ('UTC', 'Etc/UTC', 'GMT') OR current_schema() = 'leadline_restore' THEN RETURN; END IF;
    PERFORM set_config('timezone', zone, true);
    FOREACH target IN ARRAY ARRAY[
        'api_key.created_at', 'api_key.revoked_at', 'audit_entry.at', 'batch.created_at', 'delivery.due_at', 'event.created_at',
        'feed_state.next_fetch_at', 'feed_state.last_attempt_at', 'feed_state.last_success_at', 'pause.paused_at',
        'quarantine.created_at', 'retraction.retracted_at', 'run.created_at', 'run.finished_at', 'task.finished_at',
        'upload.created_at', 'webhook.created_at', 'webhook.held_until', 'webhook.old_secret_until', 'workspace_version.created_at'
    ] LOOP
        EXECUTE format('UPDATE %1$I SET %2$I = %2$I::timestamp AT TIME ZONE ''UTC''', split_part(target, '.', 1), split_part(target, '.', 2));
    END LOOP;
    PERFORM set_config('timezone', 'UTC', true);
END $$;

ALTER TABLE "audit_entry" ENABLE TRIGGER append_only;
ALTER TABLE "event" ENABLE TRIGGER append_only;
ALTER TABLE "retraction" ENABLE TRIGGER append_only;
