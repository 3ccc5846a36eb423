resource "local_file" "beside" {
  filename = "${path.module}/out-${terraform.workspace}.txt"
  content  = "${file("${path.module}/own.txt")}${file("templates/greeting.tftpl")}"
}
