-- Floating-point numbers hardly compress, and trying costs more than writing them.
ALTER TABLE "artifact" ALTER COLUMN "bytes" SET STORAGE EXTERNAL;
