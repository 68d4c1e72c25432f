import { describeTransport } from './transport-contract.js';

describeTransport('direct');
