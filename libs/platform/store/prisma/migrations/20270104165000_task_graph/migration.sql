ALTER TABLE "task" ADD COLUMN "job" TEXT NOT NULL DEFAULT '',
ADD COLUMN "opened_at" TIMESTAMPTZ(3),
ADD COLUMN "waits_for" INTEGER[] DEFAULT ARRAY[]::INTEGER[];

UPDATE task SET opened_at = run.created_at,
  job = CASE WHEN run.kind = 'ingest' THEN 'load-feed' ELSE task.stage END,
  payload = CASE WHEN run.kind = 'ingest' AND run.status = 'running'
    THEN (run.request::jsonb || task.payload::jsonb)::json ELSE task.payload END
FROM run WHERE run.id = task.run_id;

ALTER TABLE "task" ALTER COLUMN "job" DROP DEFAULT;

-- A strategy's run that was under way is planned again, as a graph.
DELETE FROM task USING run WHERE run.id = task.run_id AND run.status = 'running' AND run.kind <> 'ingest';
UPDATE run SET stage = 'features', pin = NULL WHERE status = 'running' AND kind <> 'ingest';
INSERT INTO task (run_id, stage, index, job, payload, opened_at)
SELECT id, stage, 0, 'plan', request, created_at FROM run WHERE status = 'running' AND kind <> 'ingest';
