-- A signal's models are kept under its lineage's key and each model's name. The two kinds there were are those names.
UPDATE artifact SET key = key || '.' || kind, kind = 'fit' WHERE kind IN ('regime', 'network');

-- Predictions are now cached for each model, so nothing reads these again, and pruning may take them.
UPDATE artifact SET kept = false WHERE kind = 'predictions';
