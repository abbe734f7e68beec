-- A settlement target must now name its contract, and every earlier one meant the next quarter.
-- The text is edited in place, because jsonb would reorder the features, and their order matters.
UPDATE "run"
SET "definition" = regexp_replace("definition"::text, '"target": ?\{"type": ?"settlement"', '\&,"contract":"quarter+1"')::json
WHERE "definition"::text ~ '"target": ?\{"type": ?"settlement"';
