use super::Table;

pub(super) const FEATURES: Table = Table(
    "
    -: arn availability_zone availability_zones caller_identity default_tags ip_ranges partition
    -: region regions service service_principal

    apigateway: api_gateway
    cloudfront: cloudfront cloudfrontkeyvaluestore
    directoryservice: directory_service
    directconnect: dx
    ec2: ec2 ami customer_gateway default ebs egress_only eip eips flow_log instance instances
    ec2: internet_gateway key_pair launch_template main_route_table nat network placement_group
    ec2: prefix_list route security_group security_groups snapshot spot subnet subnets
    ec2: volume_attachment vpc vpcs vpn
    autoscaling: autoscaling launch_configuration
    elasticbeanstalk: elastic_beanstalk
    elb: elb alb lb lbs app_cookie load_balancer proxy_protocol
    eventbridge: events cloudwatch_event
    mediaconvert: media_convert
    mediapackage: media_package media_packagev2
    mediastore: media_store
    rds: rds db
    s3: s3 canonical_user_id
    servicediscovery: service_discovery

    accessanalyzer account acm acmpca amplify apigatewayv2 appautoscaling appconfig appfabric
    appflow appintegrations applicationinsights appmesh apprunner appstream appsync arcregionswitch
    arczonalshift athena auditmanager autoscalingplans backup batch bcmdataexports bedrock
    bedrockagent bedrockagentcore billing budgets ce chatbot chime chimesdkmediapipelines
    chimesdkvoice cleanrooms cloud9 cloudcontrolapi cloudformation cloudhsm cloudsearch cloudtrail
    cloudwatch codeartifact codebuild codecatalyst codecommit codeconnections codedeploy
    codeguruprofiler codegurureviewer codepipeline codestarconnections codestarnotifications
    cognito comprehend computeoptimizer config connect controltower costoptimizationhub cur
    customerprofiles dataexchange datapipeline datasync datazone dax detective devicefarm
    devopsguru dlm dms docdb docdbelastic drs dsql dynamodb ecr ecrpublic ecs efs eks elasticache
    elasticsearch elastictranscoder emr emrcontainers emrserverless evidently finspace fis fms fsx
    gamelift glacier globalaccelerator glue grafana guardduty iam identitystore imagebuilder
    inspector inspector2 internetmonitor invoicing iot ivs ivschat kendra keyspaces kinesis
    kinesisanalyticsv2 kms lakeformation lambda lex lexv2models licensemanager lightsail location
    m2 macie2 medialive memorydb mq msk mskconnect mwaa neptune neptunegraph networkfirewall
    networkflowmonitor networkmanager networkmonitor notifications notificationscontacts oam
    observabilityadmin odb opensearch opensearchserverless organizations osis outposts
    paymentcryptography pinpoint pinpointsmsvoicev2 pipes polly pricing prometheus qbusiness qldb
    quicksight ram rbin redshift redshiftdata redshiftserverless rekognition resiliencehub
    resourceexplorer2 resourcegroups resourcegroupstaggingapi rolesanywhere route53 route53domains
    route53profiles route53recoverycontrolconfig route53recoveryreadiness rum s3control s3files
    s3outposts s3tables s3vectors sagemaker savingsplans scheduler schemas secretsmanager
    securityhub securitylake serverlessapplicationrepository servicecatalog
    servicecatalogappregistry servicequotas ses sesv2 sfn shield signer sns sqs ssm ssmcontacts
    ssmincidents ssmquicksetup ssoadmin storagegateway sts swf synthetics timestreaminfluxdb
    timestreamquery timestreamwrite transcribe transfer uxc verifiedaccess verifiedpermissions
    vpclattice waf wafregional wafv2 workmail workspaces workspacesweb xray
    ",
);
