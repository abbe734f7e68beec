import { Module, StandardSchemaValidationPipe } from '@nestjs/common';
import { APP_FILTER, APP_GUARD, APP_PIPE } from '@nestjs/core';
import { HealthController } from './health.controller';
import { KeyGuard } from './key.guard';
import { KeysController } from './keys.controller';
import { RefusalFilter } from './refusal.filter';
import { RunsController } from './runs.controller';
import { SeriesController } from './series.controller';
import { SignalsController } from './signals.controller';
import { StrategiesController } from './strategies.controller';

@Module({
  controllers: [
    HealthController,
    SignalsController,
    StrategiesController,
    SeriesController,
    RunsController,
    KeysController,
  ],
  providers: [
    { provide: APP_GUARD, useClass: KeyGuard },
    { provide: APP_FILTER, useClass: RefusalFilter },
    { provide: APP_PIPE, useValue: new StandardSchemaValidationPipe() },
  ],
})
export class ApiModule {}
