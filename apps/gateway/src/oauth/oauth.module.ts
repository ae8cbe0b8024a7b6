import { Module } from '@nestjs/common';
import { Provider } from 'oidc-provider';
import { AuthGuard } from '../auth/auth.guard';
import { AuthModule } from '../auth/auth.module';
import { PublicAddress } from '../auth/public-address';
import { GatewayContext } from '../context';
import { LoadModule } from '../load/load.module';
import { ConsentsController } from './consents.controller';
import { createProvider } from './provider';
import { OAuthRoutes } from './routes';
import { SignIns } from './sign-ins';
import { Storage } from './storage';

/** The authorization server. Checking the access tokens that it issues is up to `AuthGuard`. */
@Module({
  imports: [AuthModule, LoadModule],
  controllers: [ConsentsController],
  providers: [
    SignIns,
    Storage,
    OAuthRoutes,
    {
      provide: PublicAddress,
      inject: [AuthGuard],
      useFactory: (guard: AuthGuard) => guard.publicAddress,
    },
    {
      provide: Provider,
      inject: [GatewayContext, PublicAddress, Storage],
      useFactory: createProvider,
    },
  ],
})
export class OAuthModule {}
