ALTER TABLE "quarantine" ADD COLUMN "batch_id" INTEGER;

-- An earlier release is matched with the batch that loaded its series from the same delivery, where that is unambiguous.
UPDATE quarantine SET batch_id = (
  SELECT min(batch.id) FROM batch JOIN load ON load.batch_id = batch.id JOIN series ON series.id = load.series_id
  WHERE batch.kind = 'release' AND batch.feed = quarantine.feed AND batch.hash = quarantine.hash
    AND series.name = quarantine.series
  HAVING count(*) = 1
) WHERE status = 'released';
