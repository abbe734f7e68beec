export const STAGE_SERVICES = ['ingestion', 'features', 'hmm-trainer', 'ann-trainer', 'publisher'] as const;
export const SERVICES = [...STAGE_SERVICES, 'api'] as const;
export type ServiceName = (typeof SERVICES)[number];
